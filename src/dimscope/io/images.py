"""A folder of images, at their full bit depth."""

from pathlib import Path

import cv2
import numpy as np

from dimscope.errors import InputError
from dimscope.io.formats import IMAGE_SUFFIXES, MOST_VALUES, refuse_above
from dimscope.io.messages import some
from dimscope.io.rows import Rows
from dimscope.io.settings import ReadSettings

RGBA = [2, 1, 0, 3]  # OpenCV hands colours over as blue, green, red and alpha


def _visible_files(folder: Path) -> list[Path]:
    files = [file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file()]
    return [file for file in files if not any(part.startswith(".") for part in file.parts)]


def _decode(file: Path) -> np.ndarray:
    content = np.fromfile(file, np.uint8)
    readable, pages = cv2.imdecodemulti(content, cv2.IMREAD_UNCHANGED) if content.size else (False, ())
    if not readable or len(pages) != 1:
        raise InputError(f"{file.name} is not a single readable image")
    image = pages[0]
    return image if image.ndim == 2 else image[:, :, RGBA[: image.shape[2]]]


def _stack(folder: Path, names: list[str]) -> np.ndarray:
    first = _decode(folder / names[0])
    refuse_above(first.size * len(names), MOST_VALUES, "values")
    images = np.empty((len(names), *first.shape), first.dtype)
    for row, name in enumerate(names):
        image = _decode(folder / name)
        if (image.shape, image.dtype) != (first.shape, first.dtype):
            raise InputError(f"{name} is {image.shape} {image.dtype}, but {names[0]} is {first.shape} {first.dtype}")
        images[row] = image
    return images


def _without_idle_channels(images: np.ndarray) -> np.ndarray:
    """Undo a uniform alpha channel, and grey that was saved as colour."""
    if images.ndim == 4 and images.shape[3] == 4 and not np.ptp(images[..., 3]):
        images = images[..., :3]
    if images.ndim == 4 and (images == images[..., :1]).all():
        images = images[..., 0]
    return images


def read_images(folder: Path, settings: ReadSettings) -> Rows:
    files = _visible_files(folder)
    names = [file.as_posix() for file in files if file.suffix.lower() in IMAGE_SUFFIXES]
    others = [file.as_posix() for file in files if file.suffix.lower() not in IMAGE_SUFFIXES]
    if not names:
        raise InputError(f"the folder holds no images ({', '.join(IMAGE_SUFFIXES)})")
    images = _without_idle_channels(_stack(folder, names))
    notes = [f"Left out {some(others)}: not images."] if others else []
    return Rows(images, np.array(names), notes=notes)
