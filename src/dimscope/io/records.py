"""Records on disk: a dataclass as JSON, with its provenance laid out beside its own fields.

The workflow's launcher reads records, so this module may use only the standard library.
"""

import json
from dataclasses import asdict, fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from dimscope.errors import InputError
from dimscope.version import __version__

FORMAT = 1


def write_record(record: Any, path: Path) -> None:
    own = asdict(record)
    content = {"format": FORMAT, "version": __version__, **own.pop("provenance", {}), **own}
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n", encoding="utf-8")


def read_record[Record](path: Path, kind: type[Record]) -> Record:
    """A field that the file lacks takes its default, and a key that `kind` lacks is passed over."""
    content = json.loads(path.read_text(encoding="utf-8"))
    if content["format"] > FORMAT:
        raise InputError(f"{path} was written by a newer dimscope (format {content['format']}); upgrade to read it")
    return _typed({"provenance": content, **content}, kind)


def _typed(value: Any, hint: Any) -> Any:
    if value is None:
        return None
    if get_origin(hint) is UnionType:
        return _typed(value, get_args(hint)[0])
    if get_origin(hint) in (list, tuple):
        return get_origin(hint)(_typed(item, get_args(hint)[0]) for item in value)
    if isinstance(hint, type) and is_dataclass(hint):
        hints = get_type_hints(hint)
        given = [each.name for each in fields(hint) if each.name in value]
        return hint(**{name: _typed(value[name], hints[name]) for name in given})
    return value
