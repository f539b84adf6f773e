"""Is this file whole, and the one that was asked for?"""

import gzip
import hashlib
import zipfile
import zlib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from dimscope.checks import InputError

Checks = dict[str, dict[str, Any]]
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile)


def _unpacked_bytes(path: Path, name: str) -> int:
    """Unpacking checks an archive's CRC."""
    if name.endswith(".gz"):
        with gzip.open(path) as stream:
            return sum(map(len, iter(lambda: stream.read(2**20), b"")))
    if name.endswith((".zip", ".xlsx", ".npz")):
        with zipfile.ZipFile(path) as archive:
            if member := archive.testzip():
                raise zipfile.BadZipFile(f"bad CRC in {member}")
            return sum(member.file_size for member in archive.infolist())
    return path.stat().st_size


def verify(path: Path, name: str, checks: Checks) -> str:
    """Apply the checks whose pattern matches `name`, and return the file's SHA-256."""
    expected = {
        key: value
        for pattern in checks
        if fnmatchcase(name, pattern)
        for key, value in checks[pattern].items()
    }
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
