"""Snakemake sees edits to a script but not to what it imports. This hash, as a parameter, shows them."""

import hashlib
import re
from functools import cache
from pathlib import Path

from own_package import PACKAGE, ROOT

IMPORT = re.compile(r"^( *)from (dimscope[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
NAMED_FUNCTION = re.compile(r'"(dimscope[\w.]*):\w+"')
DATA_FILE = re.compile(r'\.with_name\("([^"]+)"\)')
PLOTS = PACKAGE / "plots"
# What a rule takes from the table of methods shows in its paths and parameters, so a new entry reruns no other.
METHOD_TABLE = PACKAGE / "measure" / "methods.py"


@cache
def _file_of(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _used_by(file: Path) -> list[Path]:
    """The modules that a file imports or names as "module:function", and the data files beside it that it reads."""
    if file.suffix != ".py":
        return []
    text = file.read_text(encoding="utf-8")
    modules = NAMED_FUNCTION.findall(text)
    for indent, package, names in IMPORT.findall(text):
        # A `.plot()` method imports its plot when it is called, which no job does.
        for_plot_method = indent and package.startswith("dimscope.plots") and PLOTS not in file.parents
        if not for_plot_method:
            modules += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    files = [*map(_file_of, modules), *(file.parent / name for name in DATA_FILE.findall(text))]
    return [each for each in files if each.is_file() and each != METHOD_TABLE]


def files_behind(script: str, *modules: str) -> set[Path]:
    """The files of the package that scripts/SCRIPT.py and `modules` use, however indirectly."""
    pending = [*_used_by(ROOT / "scripts" / f"{script}.py"), *map(_file_of, modules)]
    found = set()
    while pending:
        file = pending.pop()
        if file not in found:
            found.add(file)
            pending += _used_by(file)
    return found


@cache
def code(script: str, *modules: str) -> str:
    content = b"".join(file.read_bytes() for file in sorted(files_behind(script, *modules)))
    return hashlib.sha256(content).hexdigest()[:16]
