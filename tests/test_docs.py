import re
import runpy
from dataclasses import is_dataclass
from textwrap import dedent

import pytest
from helpers import ROOT

API_PAGE = ROOT / "docs" / "api.md"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [page for page in PAGES if page != API_PAGE]
# A block that only shows source code is fenced as `py`. One inside a list is indented.
SNIPPET = re.compile(r"^( *)```python\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)

API = runpy.run_path(str(ROOT / "docs" / "api.py"))
ENTRIES = API["public_entries"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_snippets_of_a_page_run_as_written(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    snippets = list(SNIPPET.finditer(text))
    assert len(snippets) == text.count("```python\n"), "a fence is not closed"
    namespace = {"__name__": "__main__"}
    for snippet in snippets:
        lines_above = "\n" * text.count("\n", 0, snippet.start(2))  # so that a traceback points into the page
        exec(compile(lines_above + dedent(snippet[2]), page, "exec"), namespace)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_a_public_name_documents_each_parameter_and_has_an_example(entry):
    doc = entry.doc
    assert any(doc["Summary"]), "no docstring"
    if entry.is_property:
        return
    items = doc["Attributes" if is_dataclass(entry.definition) else "Parameters"]
    described = {name.strip(" *\\") for item in items if item.desc for name in item.name.split(",")}
    undescribed = [each.name for each in entry.parameters if each.name not in described and each.name[0] != "_"]
    assert not undescribed
    assert any(line.startswith(">>>") for line in doc["Examples"]), "no example"


def test_the_reference_covers_methods_and_properties_but_not_those_of_scikit_learn():
    names = {entry.name for entry in ENTRIES}
    assert {"KoopmanChart.transform", "KoopmanChart.load", "SpreadProfile.knee"} <= names
    assert not any(name.endswith(("_request", "get_params")) for name in names)


def test_the_reference_follows_the_docstrings():
    assert API_PAGE.read_text(encoding="utf-8") == API["page"](), "run `make docs`"
