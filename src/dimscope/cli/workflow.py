"""`dimscope init` and `dimscope run`."""

import os
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]


def init() -> None:
    try:
        with Path("config.yaml").open("xb") as file:
            file.write((WORKFLOW / "workflow" / "starter.yaml").read_bytes())
    except OSError as error:
        sys.exit(f"dimscope: config.yaml was not written: {error.strerror}")
    print("Wrote config.yaml. Add your data to it, then run: dimscope run --cores all")


def run(arguments: list[str]) -> None:
    def shipped(argument: str) -> str:
        ours = argument.startswith("profiles/") and not Path(argument).exists() and (WORKFLOW / argument).is_dir()
        return str(WORKFLOW / argument) if ours else argument

    start = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    os.execv(sys.executable, [*start, *map(shipped, arguments)])
