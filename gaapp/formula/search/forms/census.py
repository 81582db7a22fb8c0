"""The census of a generation of forms, for those who watch it."""

from collections.abc import Sequence
from functools import cache

from gaapp.evolution.census import Brood, Census, Individual
from gaapp.formula.expression.trees import Formula
from gaapp.formula.search.forms.front import Judge
from gaapp.formula.search.forms.islands import Breeder
from gaapp.formula.search.forms.state import FormState

_MEMBER_BYTES = 3000


def census_after(before: FormState, after: FormState, breeders: Sequence[Breeder], judge: Judge) -> Census[Formula]:
    """The census after a generation.

    The front and the islands are alive. Forms that a stage or the user gave are founders, and no winners.
    """
    census = before.census or Census()
    generation = census.generation + 1
    born = {each.id: (each, island) for island, breeder in enumerate(breeders) for each in breeder.born}
    given = (each.member for each in (*before.front, *after.front) if each.member.id <= 0)
    born |= {each.id: (each, 0) for each in given if each.id not in census.living}
    judged = {each.member.id: each.candidate for each in after.front[::-1] if each.member.id in born}

    @cache
    def record(id: int) -> Individual[Formula]:
        member, island = born[id]
        formula, error = (judged[id].formula, judged[id].error) if id in judged else judge.portrait(member.form)
        kind = "crossover" if len(member.parents) > 1 else member.birth if member.parents else ""
        return Individual(id, member.parents, generation, formula, formula.size, error, kind, member.birth, island)

    scores = {one.id: one.score for each in after.islands for one in each.members}
    scores |= {each.member.id: each.score for each in after.front}
    answer = after.front[0].member.id
    living = sorted(scores, key=lambda id: (id != answer, scores[id].bits(after.independent)))
    outcomes = [
        ("crossover" if "other parent" in kind else kind, births, breeder.gains[kind])
        for breeder in breeders
        for kind, births in breeder.births.items()
    ]
    winner = living[0] if living[0] > 0 else None
    return census.after(living, Brood(born, record, _MEMBER_BYTES * len(born)), winner, outcomes)
