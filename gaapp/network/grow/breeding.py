"""Where each generation's graphs come from: from parents that were selected, or else from pruning alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gaapp.evolution.census import Individual
from gaapp.network.forward import Activation
from gaapp.network.graph import BIAS, Function, Graph
from gaapp.network.grow.batch import EMPTY, FUNCTIONS, Batch
from gaapp.network.grow.selection import Tradeoff
from gaapp.network.grow.transfer_set import TransferSet
from gaapp.network.grow.variation import MUTATIONS, SEED, Child, Sensitivity, cross, remove_connections
from gaapp.network.model import Network
from gaapp.phrases import counted
from gaapp.settings.network import NetworkSettings

MEAN_RANK = 2.5  # of most parents
OUTSIDERS = 0.15  # the share of parents that are drawn whatever their rank
PRUNED_SHARE = 0.12  # in each generation, without selection
GENERATIONS_BEFORE_PRUNING = 4


class Pedigree(NamedTuple):
    """A child is a copy of its first parent, with something from any second one, and then mutated."""

    parents: tuple[int, ...] = ()  # their ids
    inherited: str = ""  # what came from the second, such as "took a bump neuron"
    mutation: str = ""  # its kind, such as "add_neurons"
    change: str = ""  # what that did, such as "added a wave neuron"

    def of(self, id: int, generation: int, graph: Graph, error: float, cut_off: int) -> Individual[Graph]:
        """The record of the child, which has lost the neurons that were `cut_off`. Its `error` is from its teacher."""
        kind = self.mutation.replace("_", " ") or ("crossover alone" if self.inherited else "training alone")
        steps = [self.inherited and f"{self.inherited} from its second parent", self.change]
        change = ", and ".join(filter(None, steps)) or ("went on learning" if self.parents else "a random network")
        change += f", which cut off {counted(cut_off, 'neuron')}" * bool(cut_off and self.parents)
        return Individual(id, self.parents, generation, graph, graph.size, error, kind * bool(self.parents), change)


class Offspring(NamedTuple):
    """Graphs that have yet to be trained."""

    batch: Batch
    pedigrees: list[Pedigree]


def linear(transfer: TransferSet) -> Offspring:
    """The ancestor of all, as in NEAT (Stanley and Miikkulainen, 2002): each input is connected to each output."""
    matrix = np.full((len(transfer.wanted), len(transfer.inputs)), SEED, np.float32)
    matrix *= transfer.inputs.any(axis=1)
    matrix[0, BIAS] *= transfer.activation is not Activation.SOFTMAX
    graph = Graph.of((len(transfer.inputs) - 1, len(matrix)), (), transfer.activation, matrix)
    return Offspring(Batch.of([graph]), [Pedigree(change="every input wired to every output")])


@np.errstate(all="ignore")
def breed(
    ranked: Sequence[Individual],
    count: int,
    transfer: TransferSet,
    tradeoff: Tradeoff,
    settings: NetworkSettings,
    rng: Generator,
) -> Offspring:
    """Children by crossover and mutation.

    Most parents are drawn from the first few, and the others from anywhere on the front.
    """
    anyone, mates = rng.integers(len(ranked), size=(2, count))
    parents = np.where(rng.random(count) < OUTSIDERS, anyone, (rng.geometric(1 / MEAN_RANK, count) - 1) % len(ranked))
    mates = np.where(rng.random(count) < 1 / settings.crossover, mates, parents)
    parents[0] = mates[0] = np.argmin([one.size for one in ranked])  # its child extends the front to smaller sizes
    chosen, (own_places, mate_places) = np.unique([parents, mates], return_inverse=True)
    graphs = [ranked[index].genome for index in chosen]
    sensitivity = Sensitivity(Batch.of(graphs, room=2 + max(len(graph.functions) for graph in graphs) // 3), transfer)

    batch, pedigrees = sensitivity.batch[own_places], []
    shares = np.array(list(MUTATIONS.values())) / sum(MUTATIONS.values())
    for index, drawn in enumerate(rng.choice(len(shares), count, p=shares)):
        parent, mate, mutation = ranked[parents[index]], ranked[mates[index]], list(MUTATIONS)[drawn]
        child = Child(
            batch.weights[index], batch.functions[index], sensitivity, own_places[index], tradeoff.price(parent), rng
        )
        if excess := int(max(parent.size - tradeoff.max_size, parent.size // 3 * (index == 0), 0)):
            pedigrees.append(Pedigree((parent.id,), "", remove_connections.__name__, remove_connections(child, excess)))
            continue
        inherited = "" if mate is parent else cross(child, mate_places[index])
        mutated = (mutation.__name__, mutation(child)) if rng.random() < 1 / settings.mutation else ()
        pedigrees.append(Pedigree((parent.id, mate.id) if inherited else (parent.id,), inherited, *mutated))
    return Offspring(batch, pedigrees)


def immigrant(teacher: Network, inputs: np.ndarray, transfer: TransferSet) -> Offspring:
    """A copy of a teacher of ramps that reads those `inputs`. Layers past its second are left out."""
    *hidden, last = teacher.matrices
    widths, first = [len(matrix) for matrix in hidden[:2]], len(transfer.inputs)
    matrix = np.zeros((sum(widths) + len(last), first + sum(widths)), np.float32)
    senders, top = 1 + inputs, 0
    for layer in (*hidden[:2], np.full((len(last), 1 + widths[-1]), SEED) if hidden[2:] else last):
        matrix[top : top + len(layer), np.append(BIAS, senders)] = layer
        senders, top = first + top + np.arange(len(layer)), top + len(layer)
    if transfer.activation is Activation.SOFTMAX:
        matrix[-len(last) :, BIAS] -= matrix[-len(last), BIAS]
    functions = np.full((1, sum(widths)), FUNCTIONS.index(Function.RAMP))
    return Offspring(Batch(matrix[None], functions, widths[0], transfer.activation), [Pedigree()])


def dense(count: int, transfer: TransferSet, rng: Generator) -> Offspring:
    """Random networks to be pruned, from narrow to wide, with every kind of neuron and every connection."""
    outputs, first = len(transfer.wanted), len(transfer.inputs)
    widths = np.geomspace(1, max(16, 4 * outputs), count).round().astype(int)
    hidden = widths.max()
    is_live = np.arange(hidden) < widths[:, None]
    weights = rng.standard_normal((count, hidden + outputs, first + hidden), np.float32)
    is_read = transfer.inputs.any(axis=1)
    weights[:, :, :first] *= is_read
    weights[:, :hidden] *= np.sum(is_read) ** -0.5 * is_live[..., None]
    weights[:, :hidden, first:] = 0
    weights[:, hidden:] *= 0.05
    weights[:, hidden, BIAS] *= transfer.activation is not Activation.SOFTMAX
    functions = np.where(is_live, rng.integers(len(FUNCTIONS), size=is_live.shape), EMPTY)
    return Offspring(Batch(weights, functions, hidden, transfer.activation), [Pedigree()] * count)


@np.errstate(all="ignore")
def prune(individuals: Sequence[Individual], generation: int, transfer: TransferSet, rng: Generator) -> Offspring:
    """Each network again, to go on learning with fewer connections."""
    sensitivity = Sensitivity(Batch.of([one.genome for one in individuals]), transfer)
    batch, pedigrees = sensitivity.batch[np.arange(len(individuals))], []
    for index, one in enumerate(individuals):
        child = Child(batch.weights[index], batch.functions[index], sensitivity, index, 0, rng, blur=0)
        count = int(np.ceil(PRUNED_SHARE * one.size))
        is_due = generation > GENERATIONS_BEFORE_PRUNING
        mutated = (remove_connections.__name__, remove_connections(child, count)) if is_due else ()
        pedigrees.append(Pedigree((one.id,), "", *mutated))
    return Offspring(batch, pedigrees)
