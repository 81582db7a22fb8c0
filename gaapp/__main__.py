"""Starts the window or a command."""

import errno
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper

from gaapp.cli.commands import COMMANDS, MODULES, CommandParser, window_parser
from gaapp.errors import InputError

_OUTPUT_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


def main(arguments: list[str] | None = None) -> int:
    sys.set_int_max_str_digits(0)  # exact answers have a limit of their own, far above Python's
    words = sys.argv[1:] if arguments is None else arguments
    try:
        return _run_command(words[0], words[1:]) if words and words[0] in COMMANDS else _open_window(words)
    except InputError as error:
        print(f"gaapp: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        is_closed = error.errno == errno.EPIPE or (error.errno == errno.EINVAL and sys.platform == "win32")
        if error.filename or not (is_closed or error.errno in _OUTPUT_FAULTS):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        if is_closed:  # a reader such as `head` has seen enough
            return 0
        print(f"gaapp: the output cannot be written ({error.strerror}). Send it elsewhere.", file=sys.stderr)
        return 2


def _run_command(name: str, words: list[str]) -> int:
    from gaapp.cli.flags import naming_its_flag

    if isinstance(sys.stdout, TextIOWrapper):
        # A pipe's own encoding may lack the letters of the user's names, and a file's name may be no text at all.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(50_000)  # at the usual 700, a first formula spends a sixth of its time looking for garbage
    command = import_module(f"gaapp.cli.{MODULES.get(name, name)}")
    parser = CommandParser(name)
    command.add_arguments(parser)
    try:
        command.run(parser.options(words))
    except InputError as error:
        raise naming_its_flag(error, parser) from None
    print(end="", flush=True)  # a program without a terminal has no stdout to flush
    return 0


def _open_window(words: list[str]) -> int:
    options = window_parser().parse_args(words)

    from gaapp.gui.system_check import check_window_can_open

    check_window_can_open()

    from gaapp.assets.examples import FORMULA_EXAMPLES, NETWORK_EXAMPLES, find_example
    from gaapp.gui.warm_up import start_compiler

    if options.example:
        find_example(options.example, NETWORK_EXAMPLES | FORMULA_EXAMPLES)
    compiler = start_compiler()  # it works while the window's libraries load

    from gaapp.gui.application import launch

    return launch(options.files, options.example, compiler)


if __name__ == "__main__":
    sys.exit(main())
