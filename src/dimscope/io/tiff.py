"""TIFF files, with their pixels and axes as tifffile reads them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import tifffile

from dimscope.errors import InputError
from dimscope.io.members import Member

SINGLE_IMAGE_AXES = ("YX", "YXS", "SYX")


class _Complaints(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


@contextmanager
def _opened(path: Path) -> Iterator[tifffile.TiffFile]:
    """Of a stack that was cut short, tifffile gives the pages that are left, and tells only its log."""
    complaints = _Complaints()
    tifffile.logger().addHandler(complaints)
    try:
        with tifffile.TiffFile(path) as file:
            yield file
    finally:
        tifffile.logger().removeHandler(complaints)
    if complaints.messages:
        raise tifffile.TiffFileError(complaints.messages[0])


def _read(path: Path, numbers: list[int]) -> np.ndarray:
    with _opened(path) as file:
        arrays = [file.series[number].asarray() for number in numbers]
    return arrays[0] if len(arrays) == 1 else np.stack(arrays)


def _series(path: Path, single_is_refused: bool) -> dict[str, Member]:
    """Pages that were written one by one are series of their own, and form a stack if they are alike."""
    with _opened(path) as file:
        shapes = [series.shape for series in file.series]
        are_pages = all(series.axes in SINGLE_IMAGE_AXES for series in file.series)
    numbers = list(range(len(shapes)))
    if are_pages and len(shapes) == 1 and single_is_refused:
        raise InputError(f"it is a single image of shape {shapes[0]}; give a stack, or a folder of images")
    if are_pages and len(shapes) > 1 and len(set(shapes)) == 1:
        return {"": Member((len(shapes), *shapes[0]), partial(_read, path, numbers), holds_images=True)}
    return {str(n): Member(shapes[n], partial(_read, path, [n]), holds_images=True) for n in numbers}


def tiff_members(path: Path) -> dict[str, Member]:
    return _series(path, single_is_refused=True)


def tiff_image(path: Path) -> Member:
    """The whole of a file as one image, whatever its channels and pages."""
    members = list(_series(path, single_is_refused=False).values())
    if len(members) != 1:
        raise tifffile.TiffFileError(f"it holds {len(members)} images of different shapes")
    return members[0]
