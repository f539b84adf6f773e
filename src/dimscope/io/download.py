"""Fetch a file so that it appears under its name only when whole and verified."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import requests
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from dimscope.errors import InputError
from dimscope.io.sources import public_address, url_parts, with_variables
from dimscope.io.verify import Checks, verify
from dimscope.parallel import progress

ATTEMPTS = 3
TIMEOUT_SECONDS = 30.0
FIRST_WAIT_SECONDS = 1.0


@dataclass(frozen=True)
class Downloaded:
    """The record of a source's files. The checksums make it change when one of them does."""

    files: list[str]
    urls: list[str]
    sha256: list[str] = field(default_factory=list)


def file_name(url: str) -> str:
    return re.sub(r"^\.*$|[^\w.\- ]", "_", PurePosixPath(unquote(url_parts(url).path)).name)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    return isinstance(error, requests.RequestException | InputError)


def _cause(error: Exception) -> str:
    match error:
        case InputError():
            return str(error)
        case requests.HTTPError(response=response) if response is not None:
            return f"the server answered {response.status_code}"
        case requests.Timeout():
            return "the server did not answer in time"
        case requests.exceptions.ChunkedEncodingError():
            return "the connection was cut"
        case requests.exceptions.SSLError():
            return "the server's certificate was not accepted"
        case ValueError():
            return "the address is not valid"
    return "the connection failed"


def _fetch(url: str, target: Path, checks: Checks) -> None:
    partial = target.with_name(f".{target.name}.partial")
    try:
        with (
            requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response,
            partial.open("wb") as stream,
        ):
            response.raise_for_status()
            size = int(response.headers.get("Content-Length", 0)) or None
            with progress(None, target.name, total=size, unit="B", unit_scale=True) as bar:
                for chunk in response.iter_content(2**18):
                    bar.update(stream.write(chunk))
        verify(partial, target.name, checks)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _expiry_mark(folder: Path) -> Path:
    return folder / ".expired"


def download(url: str, folder: Path, checks: Checks, offline: bool = False) -> Path:
    """A sound copy from an earlier run is kept. One that has expired stays until its successor is whole."""
    target = folder / file_name(url)
    if offline or not _expiry_mark(folder).exists():
        with suppress(FileNotFoundError, InputError):
            verify(target, target.name, checks)
            return target
    if offline:
        raise InputError(f"{public_address(url)} has not been downloaded, has no stand-in, and the run is offline")
    address = with_variables(url)
    folder.mkdir(parents=True, exist_ok=True)
    retrying = Retrying(
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT_SECONDS),
        retry=retry_if_exception(_may_pass),
        reraise=True,
    )
    try:
        retrying(_fetch, address, target, checks)
    except (requests.RequestException, ValueError) as error:
        raise InputError(f"Could not download {public_address(url)}: {_cause(error)}.") from None
    _expiry_mark(folder).unlink(missing_ok=True)
    return target


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download_all(urls: list[str], folder: Path, checks: Checks, offline: bool, afresh: bool) -> Downloaded:
    """With `afresh` every copy expires first, so a run that fails halfway leaves the rest to the next."""
    folders = [folder / str(place) for place in range(len(urls))]
    if afresh and not offline:
        for each in filter(Path.exists, folders):
            _expiry_mark(each).touch()
    files = [download(url, each, checks, offline) for url, each in zip(urls, folders)]
    return Downloaded(
        files=[str(file) for file in files],
        urls=[public_address(url) for url in urls],
        sha256=[_sha256(file) for file in files],
    )
