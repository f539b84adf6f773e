"""NumPy files."""

import math
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from dimscope.errors import InputError
from dimscope.io.archives import choose_member
from dimscope.io.formats import MOST_VALUES, refuse_above
from dimscope.io.rows import Rows
from dimscope.io.settings import ReadSettings


@dataclass(frozen=True)
class Header:
    shape: tuple[int, ...]
    dtype: np.dtype


def _header(stream: IO[bytes]) -> Header:
    if np.lib.format.read_magic(stream) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(stream)
    return Header(shape, dtype)


def _check(header: Header) -> None:
    if header.dtype.kind not in "biuf":
        raise InputError(f"it holds {header.dtype} and not real numbers (pickled objects are never loaded)")
    if not header.shape or 0 in header.shape:
        raise InputError(f"it needs a row for each point, but its shape is {header.shape}")
    refuse_above(math.prod(header.shape), MOST_VALUES, "values")


def _rows(values: np.ndarray) -> Rows:
    return Rows(values[:, None] if values.ndim == 1 else values)


def read_npy(path: Path, settings: ReadSettings) -> Rows:
    with path.open("rb") as stream:
        _check(_header(stream))
    return _rows(np.load(path, mmap_mode="r"))


def read_npz(path: Path, settings: ReadSettings) -> Rows:
    with zipfile.ZipFile(path) as archive:
        files = {file.removesuffix(".npy"): file for file in archive.namelist() if file.endswith(".npy")}
        headers = {name: _header(archive.open(file)) for name, file in files.items()}
        matrices = [name for name, header in headers.items() if len(header.shape) > 1]
        chosen = choose_member(list(headers), matrices, settings.member, "arrays")
        _check(headers[chosen])
        return _rows(np.lib.format.read_array(archive.open(files[chosen])))
