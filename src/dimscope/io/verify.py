"""Is this file whole, and the one that was asked for?"""

import gzip
import hashlib
import zipfile
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from dimscope.errors import InputError
from dimscope.io.archives import DAMAGE
from dimscope.io.formats import GZIP_SUFFIX, ZIP_SUFFIX, format_of, refuse_above

Checks = dict[str, dict[str, Any]]  # the `verify` setting: the fields of `Expected`, by a pattern for file names
WEB_PAGE_STARTS = (b"<!", b"<?xml", b"<html", b"<head", b"<body", b"<h1", b"<title")


@dataclass(frozen=True)
class Expected:
    sha256: str | None = None
    unpacked_bytes: int | None = None


def _expected(name: str, checks: Checks) -> Expected:
    """A later pattern overrules an earlier one."""
    expected = Expected()
    for pattern, fields in checks.items():
        if fnmatchcase(name, pattern):
            expected = replace(expected, **fields)
    return expected


def _declared_bytes(path: Path, is_zip: bool) -> int:
    """The size of a file, or of an archive's largest member, before any of it is hashed or unpacked."""
    if is_zip and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return max((member.file_size for member in archive.infolist()), default=0)
    return path.stat().st_size


def _refuse_what_is_no_data(path: Path, name: str) -> None:
    with path.open("rb") as stream:
        start = stream.read(1024)
    if not start:
        raise InputError(f"{name} is empty")
    if start.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith(WEB_PAGE_STARTS):
        raise InputError(f"{name} is a web page, not data")


def _gzip_bytes(path: Path, limit: int) -> int:
    with gzip.open(path) as stream:
        while stream.read(2**22):
            refuse_above(stream.tell(), limit, "bytes")
        return stream.tell()


def _zip_bytes(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        if member := archive.testzip():
            raise zipfile.BadZipFile(f"bad CRC in {member}")
        return sum(member.file_size for member in archive.infolist())


def _unpacked_bytes(path: Path, name: str, is_zip: bool, limit: int) -> int:
    """Unpacking checks an archive's CRC."""
    try:
        if name.lower().endswith(GZIP_SUFFIX):
            return _gzip_bytes(path, limit)
        return _zip_bytes(path) if is_zip else path.stat().st_size
    except DAMAGE as error:
        raise InputError(f"{name} is damaged or cut short ({error})") from None


def _digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def verify(path: Path, name: str, checks: Checks, format_name: str | None = None) -> str:
    """Apply the checks whose pattern matches `name`, and return the file's SHA-256."""
    file_format = format_of(path.parent / name, format_name)
    is_zip = file_format.is_zip or name.lower().endswith(ZIP_SUFFIX)
    refuse_above(_declared_bytes(path, is_zip), file_format.most_bytes, "bytes")
    _refuse_what_is_no_data(path, name)

    expected = _expected(name, checks)
    digest = _digest(path).hex()
    if expected.sha256 is not None:
        if digest != expected.sha256.lower():
            raise InputError(f"{name} has SHA-256 {digest}, not the expected {expected.sha256}")
        return digest
    size = _unpacked_bytes(path, name, is_zip, file_format.most_bytes)
    if expected.unpacked_bytes not in (None, size):
        raise InputError(f"{name} unpacks to {size:,} bytes, not the expected {expected.unpacked_bytes:,}")
    return digest


def folder_digest(folder: Path) -> str:
    """The SHA-256 of the names and contents of all the files below."""
    digest = hashlib.sha256()
    for file in sorted(file for file in folder.rglob("*") if file.is_file()):
        digest.update(bytes(file.relative_to(folder)) + _digest(file))
    return digest.hexdigest()
