"""Files that are compressed, or that hold several tables or arrays."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, cast

from dimscope.errors import InputError
from dimscope.io.formats import GZIP_SUFFIX, TEXT_SUFFIXES, ZIP_SUFFIX
from dimscope.io.messages import some

DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile)


def choose_member(names: list[str], likely: list[str], wanted: str | None, what: str) -> str:
    """The one that the user named, or else the only likely one."""
    found = likely or names
    if wanted:
        found = [name for name in names if wanted in (name, name.rpartition("/")[2])]
    if len(found) != 1:
        raise InputError(f"set `member` to one of its {what}: {some(names)}")
    return found[0]


def _is_visible_file(name: str) -> bool:
    return not name.endswith("/") and not PurePosixPath(name).name.startswith(".")


@contextmanager
def unpacked(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    """The content of a plain or a gzip file, or of one file in a zip archive."""
    if path.suffix.lower() == ZIP_SUFFIX:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if _is_visible_file(name)]
            tables = [name for name in names if name.lower().endswith(TEXT_SUFFIXES)]
            with archive.open(choose_member(names, tables, member, "files")) as stream:
                yield stream
    else:
        with gzip.open(path) if path.suffix.lower() == GZIP_SUFFIX else path.open("rb") as plain:
            yield cast(IO[bytes], plain)
