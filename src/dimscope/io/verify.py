"""Is this file whole, and the one that was asked for?"""

import gzip
import hashlib
import zipfile
import zlib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from dimscope.checks import InputError
from dimscope.io import limits

Checks = dict[str, dict[str, Any]]
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile)


def _refuse_oversize(path: Path, name: str) -> None:
    """By the size that the file declares, before any of it is hashed or unpacked."""
    size = path.stat().st_size
    if name.endswith((".zip", ".npz")) and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = max((member.file_size for member in archive.infolist()), default=0)
    limits.refuse_above(
        size,
        8 * limits.MOST_VALUES + 2**16 if name.endswith((".npy", ".npz", ".parquet")) else limits.MOST_TEXT_BYTES,
        "bytes",
    )


def _unpacked_bytes(path: Path, name: str) -> int:
    """Unpacking checks an archive's CRC."""
    if name.endswith(".gz"):
        with gzip.open(path) as stream:
            while stream.read(2**22):
                limits.refuse_above(stream.tell(), limits.MOST_TEXT_BYTES, "bytes")
            return stream.tell()
    if name.endswith((".zip", ".npz")):
        with zipfile.ZipFile(path) as archive:
            if member := archive.testzip():
                raise zipfile.BadZipFile(f"bad CRC in {member}")
            return sum(member.file_size for member in archive.infolist())
    return path.stat().st_size


def verify(path: Path, name: str, checks: Checks) -> str:
    """Apply the checks whose pattern matches `name`, and return the file's SHA-256."""
    expected = {
        key: value for pattern in checks if fnmatchcase(name, pattern) for key, value in checks[pattern].items()
    }
    _refuse_oversize(path, name.lower())
    with path.open("rb") as stream:
        start = stream.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
        stream.seek(0)
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    if not start and not path.stat().st_size:
        raise InputError(f"{name} is empty")
    if start.startswith((b"<!", b"<?xml", b"<html", b"<head", b"<body", b"<h1", b"<title")):
        raise InputError(f"{name} is a web page, not data")
    if "sha256" in expected:
        if digest != expected["sha256"].lower():
            raise InputError(f"{name} has SHA-256 {digest}, not the expected {expected['sha256']}")
        return digest
    try:
        size = _unpacked_bytes(path, name.lower())
    except DAMAGE as error:
        raise InputError(f"{name} is damaged or cut short ({error})") from None
    if size != expected.get("unpacked_bytes", size):
        raise InputError(f"{name} unpacks to {size:,} bytes, not the expected {expected['unpacked_bytes']:,}")
    return digest


def folder_digest(folder: Path) -> str:
    """The SHA-256 of the names and contents of all the files below."""
    digest = hashlib.sha256()
    for file in sorted(file for file in folder.rglob("*") if file.is_file()):
        with file.open("rb") as stream:
            digest.update(bytes(file.relative_to(folder)) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
