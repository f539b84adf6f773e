"""The command line. It imports the numerics only once it has work for them."""

import argparse
import sys

from dimscope.cli import chart, compare, estimate, workflow
from dimscope.errors import InputError
from dimscope.startup import collect_garbage_seldom
from dimscope.version import __version__

# Each has `HELP`, `add_arguments(parser)` and `run(options)`.
COMMANDS = {"estimate": estimate, "compare": compare, "chart": chart}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dimscope", description="Measure the intrinsic dimension of data.")
    parser.add_argument("--version", action="version", version=f"dimscope {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        command.add_arguments(commands.add_parser(name, help=command.HELP))
    commands.add_parser("init", help="write a starter config.yaml here")
    commands.add_parser("run", help="run the workflow here; all arguments go to Snakemake")
    return parser


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["run"]:
        workflow.run(arguments[1:])
    collect_garbage_seldom()
    options = _parser().parse_args(arguments)
    if options.command == "init":
        return workflow.init()
    try:
        COMMANDS[options.command].run(options)
    except (InputError, OSError) as error:
        sys.exit(f"dimscope: {error}")
    except MemoryError:
        sys.exit("dimscope: the data do not fit in the memory that is available")
