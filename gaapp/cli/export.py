"""`gaapp export`: write a saved network or formula in another format."""

from argparse import ArgumentParser, Namespace

from gaapp.api.formula import FORMULA_SUFFIXES, FoundFormula
from gaapp.api.project import is_project, load_project
from gaapp.api.saving import load_result, save_result, save_run
from gaapp.cli.paper import add_paper_arguments, paper_paths, save_for_paper
from gaapp.cli.runs import check_outputs
from gaapp.cli.terminal import tell
from gaapp.errors import InputError
from gaapp.storage.networks import NETWORK_FORMATS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a network, a formula or a project: .json, .nn or .gaapp")
    help = (
        f"the suffix chooses the format. Networks: {' '.join(form.suffix for form in NETWORK_FORMATS)}. "
        f"Formulas: {' '.join(FORMULA_SUFFIXES)}. From a project also .csv for the history, .png or .svg for the plots."
    )
    parser.add_argument("targets", nargs="*", metavar="FILE", help=help)
    parser.add_argument("--print", metavar="FORMAT", help="print this format, such as latex, excel or python")
    add_paper_arguments(parser)
    parser.add_argument("--tab", choices=["network", "formula"], help="which run of a project that holds two")
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")


def run(options: Namespace) -> None:
    options.figure += [path for path in options.targets if path.lower().endswith(".pdf")]  # nothing else is a PDF
    targets, for_paper = [path for path in options.targets if not path.lower().endswith(".pdf")], paper_paths(options)
    if not targets and not for_paper and not options.print:
        raise InputError("there is nothing to write", remedy="Name a file such as model.onnx, or give --print FORMAT")
    check_outputs([*targets, *for_paper], options.overwrite)
    tab = options.tab or ("formula" if for_paper else None)
    project = load_project(options.source) if is_project(options.source) else None
    search = project.run(tab) if project and project.has_run(tab) else None
    result = search.result() if search else project.result(tab) if project else load_result(options.source)
    if isinstance(result, FoundFormula):
        save_for_paper(result, options)
    elif for_paper:
        raise InputError("only a formula has a figure and constants for a paper", for_paper[0])
    for path in targets:
        notes = save_run(search, path, options.overwrite) if search else save_result(result, path, options.overwrite)
        tell(" ".join([f"Saved {path}.", *notes]))
    if options.print:
        if isinstance(text := result.export(options.print), bytes):
            raise InputError(f"{options.print} is not text", "--print", "Name a file for it")
        print(text.rstrip("\n"))
