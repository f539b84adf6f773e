"""Snakemake sees edits to a script but not to what it imports. This hash, as a parameter, shows them."""

import hashlib
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# In a wheel the workflow lies inside the package.
PACKAGE = ROOT / "src" / "dimscope" if (ROOT / "src").is_dir() else ROOT.parent
IMPORT = re.compile(r"^ *from dimscope([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _imports(file: Path) -> list[Path]:
    modules = []
    for package, names in IMPORT.findall(file.read_text(encoding="utf-8")):
        modules += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    files = [PACKAGE / f"{module.lstrip('.').replace('.', '/')}.py" for module in modules]
    return [each for each in files if each.is_file()]


@cache
def code(script: str, module: str | None = None) -> str:
    """A hash of the package modules that scripts/SCRIPT.py and `module` import, however indirectly."""
    pending = list(_imports(ROOT / "scripts" / f"{script}.py"))
    pending += [PACKAGE / f"{module.replace('.', '/')}.py"] if module else []
    seen = set()
    while pending:
        if (file := pending.pop()) not in seen:
            seen.add(file)
            pending += _imports(file)
    if PACKAGE / "estimate" / "calibration.py" in seen:
        seen.add(PACKAGE / "estimate" / "calibration.json")
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(seen))).hexdigest()[:16]
