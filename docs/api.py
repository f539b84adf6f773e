"""Print docs/api.md from the docstrings of the public names."""

import inspect
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Any

from numpydoc.docscrape import NumpyDocString, Parameter

import dimscope

INTRODUCTION = """# Python reference

Generated from the docstrings by `make docs`; `help()` shows the same text. The tests run every example."""
LIST_SECTIONS = ("Parameters", "Attributes", "Returns", "Raises", "Warns")
PROSE_SECTIONS = ("Notes", "References", "Examples")


@dataclass(frozen=True)
class Entry:
    """A public function or class, or a method or property of such a class."""

    name: str
    definition: Any
    is_property: bool = False

    @property
    def is_member(self) -> bool:
        return "." in self.name

    @property
    def doc(self) -> NumpyDocString:
        return NumpyDocString(inspect.cleandoc(self.definition.__doc__ or ""))

    @property
    def parameters(self) -> list[inspect.Parameter]:
        if inspect.isclass(self.definition) and issubclass(self.definition, Exception):
            return []
        parameters = inspect.signature(self.definition).parameters.values()
        return [each for each in parameters if each.name not in ("self", "cls")]


def _function_of(member: Any) -> Any:
    if isinstance(member, property):
        return member.fget
    if isinstance(member, cached_property):
        return member.func
    if isinstance(member, classmethod | staticmethod):
        return member.__func__
    return member


def _members(owner: type) -> list[Entry]:
    """The public methods and properties, less those that scikit-learn adds."""
    entries = []
    for name, member in vars(owner).items():
        function = _function_of(member)
        is_ours = inspect.isfunction(function) and function.__module__.startswith("dimscope.")
        if is_ours and not name.startswith("_"):
            is_property = isinstance(member, property | cached_property)
            entries.append(Entry(f"{owner.__name__}.{name}", function, is_property))
    return entries


def public_entries() -> list[Entry]:
    entries = []
    for name in dimscope.__all__:
        definition = getattr(dimscope, name)
        entries.append(Entry(name, definition))
        if inspect.isclass(definition):
            entries += _members(definition)
    return entries


def _signature(entry: Entry) -> str:
    """Without annotations, since the list of parameters gives the types in words."""
    bare = [each.replace(annotation=inspect.Parameter.empty) for each in entry.parameters]
    prefix = "" if entry.is_member else "ds."
    return f"```py\n{prefix}{entry.name}{inspect.Signature(bare)}\n```"


def _is_called_by_users(entry: Entry) -> bool:
    """Results and errors are only handed to them."""
    if inspect.isclass(entry.definition):
        return not is_dataclass(entry.definition) and not issubclass(entry.definition, Exception)
    return not entry.is_property


def _paragraphs(lines: list[str]) -> list[str]:
    paragraphs = []
    for paragraph in "\n".join(lines).strip().split("\n\n"):
        if paragraph.startswith(">>>"):
            paragraphs.append(f"```pycon\n{paragraph}\n```")
        elif paragraph.endswith("::"):  # reStructuredText's mark for the indented equation that follows
            paragraphs.append(paragraph.removesuffix(":"))
        elif paragraph:
            paragraphs.append(paragraph)
    return paragraphs


def _bullet(item: Parameter) -> str:
    if item.name.startswith("**") and " : " in item.desc[0]:  # the keywords are listed as parameters in turn
        keywords = NumpyDocString("\n".join(["Parameters", "----------", *item.desc]))["Parameters"]
        return "\n  ".join([f"- `{item.name}`", *map(_bullet, keywords)])
    label = f"`{item.name}`" if item.name else item.type
    if item.name and item.type:
        label += f" ({item.type})"
    description = " ".join(line.strip() for line in item.desc if line)
    return f"- {label}: {description}" if description else f"- {label}"


def _section(entry: Entry) -> list[str]:
    doc = entry.doc
    paragraphs = [f"### {entry.name}" if entry.is_member else f"## {entry.name}"]
    if _is_called_by_users(entry):
        paragraphs.append(_signature(entry))
    paragraphs += _paragraphs(doc["Summary"]) + _paragraphs(doc["Extended Summary"])
    for title in LIST_SECTIONS:
        if doc[title]:
            paragraphs += [f"**{title}**", "\n".join(_bullet(item) for item in doc[title])]
    for title in PROSE_SECTIONS:
        if doc[title]:
            paragraphs += [f"**{title}**", *_paragraphs(doc[title])]
    return paragraphs


def _contents(entries: list[Entry]) -> str:
    rows = ["| Name | Summary |", "|---|---|"]
    for entry in entries:
        if not entry.is_member:
            summary = " ".join(entry.doc["Summary"])
            rows.append(f"| [`{entry.name}`](#{entry.name.lower()}) | {summary} |")
    return "\n".join(rows)


def page() -> str:
    entries = public_entries()
    paragraphs = [INTRODUCTION, _contents(entries)]
    for entry in entries:
        paragraphs += _section(entry)
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    print(page(), end="")
