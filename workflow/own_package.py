"""Importing this module makes `dimscope` the copy that came with the workflow, in the launcher and in each job.

Under conda the package is not installed at all, and elsewhere an installed copy may be of another version.
"""

import importlib.util
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# In a wheel the workflow lies inside the package.
PACKAGE = ROOT / "src" / "dimscope" if (ROOT / "src").is_dir() else ROOT.parent


def _load() -> None:
    start = PACKAGE / "__init__.py"
    if getattr(sys.modules.get("dimscope"), "__file__", None) == str(start):
        return
    spec = importlib.util.spec_from_file_location("dimscope", start)
    assert spec and spec.loader
    sys.modules["dimscope"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["dimscope"])


_load()
importlib.import_module("dimscope.startup").collect_garbage_seldom()
