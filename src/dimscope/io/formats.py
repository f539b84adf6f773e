"""The table of formats. The choices of `format`, the limits on size and the choice of a reader follow from it.

The workflow's launcher imports this module, so a reader is named here and loaded only when it runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from dimscope.errors import InputError

MOST_VALUES = 2_500_000_000  # 50,000 x 50,000
MOST_TEXT_BYTES = 4_000_000_000
MOST_ARRAY_BYTES = 8 * MOST_VALUES + 2**16  # in float64, with a header

GZIP_SUFFIX, ZIP_SUFFIX = ".gz", ".zip"
TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".dat")  # what is sought in a zip archive
IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".webp")  # and in a folder

COLUMN_SETTINGS = ("columns", "where", "weights", "row_names")
VALUE_SETTINGS = ("missing", "standardise")


@dataclass(frozen=True)
class Format:
    """`reader` names a function `(path: Path, settings: ReadSettings) -> Rows | Table | Dataset`.

    It returns `Rows` for plain numbers, a `Table` for named columns of which some are still to be chosen, and a
    `Dataset` for what is complete as it stands, and so is neither cleaned nor stacked with other files.
    """

    reader: str
    what: str  # as messages call it
    suffixes: tuple[str, ...] = ()  # in lower case
    recognises: Callable[[Path], bool] | None = None  # for what no suffix tells
    refuses: tuple[str, ...] = ()  # the fields of `ReadSettings` that do not apply
    most_bytes: int = MOST_TEXT_BYTES  # of the file, or of what it unpacks to
    is_text: bool = False
    is_zip: bool = False  # whether it is verified as a zip archive is

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() in self.suffixes or bool(self.recognises and self.recognises(path))

    def load(self) -> Callable[..., Any]:
        return resolve_name(self.reader)


# The first entry that claims a file reads it.
FORMATS = {
    "images": Format(
        reader="dimscope.io.images:read_images",
        what="arrays and images, which have no named columns",
        recognises=Path.is_dir,
        refuses=COLUMN_SETTINGS,
    ),
    "npy": Format(
        reader="dimscope.io.arrays:read_npy",
        what="arrays and images, which have no named columns",
        suffixes=(".npy",),
        refuses=COLUMN_SETTINGS,
        most_bytes=MOST_ARRAY_BYTES,
    ),
    "npz": Format(
        reader="dimscope.io.arrays:read_npz",
        what="arrays and images, which have no named columns",
        suffixes=(".npz",),
        refuses=COLUMN_SETTINGS,
        most_bytes=MOST_ARRAY_BYTES,
        is_zip=True,
    ),
    "snake-eyes": Format(
        reader="dimscope.io.snake_eyes:read_snake_eyes",
        what="Snake-Eyes records",
        recognises=lambda path: path.name.startswith("snakeeyes_") and ".dat" in path.suffixes,
        refuses=("columns", "weights", "row_names"),
    ),
    "workbook": Format(
        reader="dimscope.io.sheets:read_workbook",
        what="a workbook",
        suffixes=(".xlsx", ".xlsm", ".ods"),
    ),
    "parquet": Format(
        reader="dimscope.io.parquet:read_parquet",
        what="a Parquet file",
        suffixes=(".parquet", ".pq"),
        most_bytes=MOST_ARRAY_BYTES,
    ),
    "edges": Format(
        reader="dimscope.io.edges:read_edges",
        what="an edge list",
        refuses=(*COLUMN_SETTINGS, *VALUE_SETTINGS, "metric"),
        is_text=True,
    ),
    "delimited": Format(
        reader="dimscope.io.delimited:read_delimited",
        what="delimited text",
        is_text=True,
    ),
}


def format_of(path: Path, name: str | None = None) -> Format:
    """The format that the user named, or else the first that claims the file, or else delimited text."""
    if name is not None:
        return FORMATS[name]
    return next((each for each in FORMATS.values() if each.claims(path)), FORMATS["delimited"])


def refuse_above(size: int, limit: int, unit: str) -> None:
    """Sizes are checked before the content is loaded."""
    if size > limit:
        raise InputError(f"it holds over {limit:,} {unit}, which is the limit for this format; pass a part of it")
