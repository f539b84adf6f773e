"""NumPy files and folders of images."""

import math
import zipfile
from pathlib import Path
from typing import IO

import numpy as np

from dimscope.checks import InputError
from dimscope.io import limits
from dimscope.io.rows import Rows
from dimscope.io.table import choose_member, some

IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".webp")


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    first = np.lib.format.read_magic(stream) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(stream)
    return shape, dtype


def _check(shape: tuple[int, ...], dtype: np.dtype) -> None:
    if dtype.kind not in "biuf":
        raise InputError(f"it holds {dtype} and not real numbers (pickled objects are never loaded)")
    if not shape or 0 in shape:
        raise InputError(f"it needs a row for each point, but its shape is {shape}")
    limits.refuse_above(math.prod(shape), limits.MOST_VALUES, "values")


def read_array(path: Path, member: str | None) -> Rows:
    if path.suffix.lower() == ".npy":
        with path.open("rb") as stream:
            _check(*_header(stream))
        values = np.load(path, mmap_mode="r")
    else:
        with zipfile.ZipFile(path) as archive:
            headers = {name[:-4]: _header(archive.open(name)) for name in archive.namelist() if name.endswith(".npy")}
            matrices = [name for name, (shape, _) in headers.items() if len(shape) > 1]
            name = choose_member(list(headers), matrices, member, "arrays")
            _check(*headers[name])
            values = np.lib.format.read_array(archive.open(f"{name}.npy"))
    return Rows(values[:, None] if values.ndim == 1 else values)


def _decode(file: Path) -> np.ndarray:
    import cv2

    content = np.fromfile(file, np.uint8)
    readable, pages = cv2.imdecodemulti(content, cv2.IMREAD_UNCHANGED) if content.size else (False, ())
    if not readable or len(pages) != 1:
        raise InputError(f"{file.name} is not a single readable image")
    # OpenCV hands colours over as blue, green, red.
    return pages[0] if pages[0].ndim == 2 else pages[0][:, :, [2, 1, 0, 3][: pages[0].shape[2]]]


def read_images(folder: Path) -> Rows:
    """At their full bit depth. Grey that was saved as colour, and a uniform alpha channel, are undone."""
    found = [file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file()]
    found = [file for file in found if not any(part.startswith(".") for part in file.parts)]
    names = [file.as_posix() for file in found if file.suffix.lower() in IMAGE_SUFFIXES]
    others = [file.as_posix() for file in found if file.suffix.lower() not in IMAGE_SUFFIXES]
    if not names:
        raise InputError(f"the folder holds no images ({', '.join(IMAGE_SUFFIXES)})")
    first = _decode(folder / names[0])
    limits.refuse_above(first.size * len(names), limits.MOST_VALUES, "values")
    images = np.empty((len(names), *first.shape), first.dtype)
    for row, name in enumerate(names):
        image = _decode(folder / name)
        if (image.shape, image.dtype) != (first.shape, first.dtype):
            raise InputError(f"{name} is {image.shape} {image.dtype}, but {names[0]} is {first.shape} {first.dtype}")
        images[row] = image
    if images.ndim == 4 and images.shape[3] == 4 and not np.ptp(images[..., 3]):
        images = images[..., :3]
    if images.ndim == 4 and (images == images[..., :1]).all():
        images = images[..., 0]
    return Rows(images, np.array(names), notes=[f"Left out {some(others)}: not images."] if others else [])
