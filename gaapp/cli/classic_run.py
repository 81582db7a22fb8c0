"""`gaapp r`: run a network from a classic .nn file."""

from argparse import ArgumentParser, Namespace
from functools import partial

from gaapp.api.network import load_network
from gaapp.cli.classic_codes import add_classic_arguments
from gaapp.cli.reports import print_figures
from gaapp.cli.terminal import print_table, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET.nn", help="a trained network")
    parser.add_argument("file", metavar="FILE", help="a class file or a table")
    add_classic_arguments(parser, "threshold", "scaling")
    parser.epilog = "The network holds its own scaling, so of the codes only 4 (energy) changes anything."


def run(options: Namespace) -> None:
    load = partial(load_network, options.network, energy=options.scaling == "energy")
    if len((network := load()).model.classes) <= 2:  # with more, the threshold only holds a place before the scaling
        network = load(options.threshold)
    found = network.classify(options.file)
    names = found.names or range(1, len(found) + 1)
    outputs = (" ".join(f"{output:.6f}" for output in row) for row in found.outputs.tolist())
    lines = zip(names, outputs, found.labels.tolist(), strict=True)
    print_table([("Row", "Output", "Class"), *(line for line in lines if line[-1] is not None)])
    for note in found.notes:
        tell(note)
    if found.figures:
        print()
        print_figures({"Labelled": found.figures}, network.model.classes, network.model.positive)
