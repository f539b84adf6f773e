"""Cells of text as numbers, in the spellings that people and spreadsheets use."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dimscope.errors import InputError

BLANKS = ["", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "<na>", ".", "?"]
GROUPING = "['’ \u00a0\u202f]"
NUMERIC_SHARE = 0.3  # of a column's filled cells; with fewer numbers it is text


def _number_pattern(decimal: str) -> str:
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:(?:{group}|{GROUPING})\d{{3}})+)"
    return rf"^[+\-−]?(?:(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][+\-]?\d+)?|[iI]nf(?:inity)?)$"


NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}
_ANY_NUMBER = re.compile("|".join(NUMBER.values()))
# A number with a sign or unit attached. Leaving such a column out as text would lose data.
_DRESSED = r"^\[*[+\-−(]?[$€£¥]?\s?[+\-−]?\d[\d.,' \x{a0}\x{202f}]*\s?(?:[%$€£¥)\-]|\s[A-Za-z°µ/]{1,4})?\]*$"
_DOTTED_DATE = r"^\d+\.\d\d?\.\d"


def is_number(cell: str) -> bool:
    return bool(_ANY_NUMBER.match(cell.strip()))


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in BLANKS


def decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """The mark under which more cells are numbers. 1,234 alone settles nothing."""
    marked = [cell.strip() for cell in cells if "," in cell or "." in cell]
    votes = {mark: sum(bool(re.match(NUMBER[mark], cell)) for cell in marked) for mark in ".,"}
    if votes["."] != votes[","]:
        return max(votes, key=votes.__getitem__)
    for cell in marked:
        if is_number(cell) and delimiter != "," and ("," in cell or delimiter == ";"):
            raise InputError(f"{cell!r} may have a decimal mark or a thousands mark; set `decimal` to '.' or ','")
    return "."


def _matching(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def _among(texts: pa.Array, words: list[str]) -> np.ndarray:
    """In any letter case."""
    lower = pa.array([word.lower() for word in words])
    return pc.is_in(pc.utf8_lower(texts), lower).to_numpy(zero_copy_only=False)


def _floats(texts: pa.Array, numeric: np.ndarray, decimal: str) -> np.ndarray:
    """NaN for a text that is not `numeric`."""
    group = "," if decimal == "." else "."
    plain = pc.if_else(numeric, texts, None)
    for old, new in ((f"{GROUPING}|[{group}]", ""), (",", "."), ("−", "-"), (r"^\+", "")):
        plain = pc.replace_substring_regex(plain, old, new)
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _parsed(cells: pa.ChunkedArray, name: str, decimal: str, missing: list[str]) -> np.ndarray | None:
    """Most columns repeat their values, so each distinct text is read once; `codes` lead back to the rows."""
    coded = cells.combine_chunks().dictionary_encode(null_encoding="encode")
    texts = pc.utf8_trim_whitespace(coded.dictionary.fill_null(""))
    codes = coded.indices.to_numpy()

    blank = _among(texts, BLANKS + missing)
    numeric = _matching(texts, NUMBER[decimal]) & ~blank
    stray = ~(blank | numeric)[codes]
    if not stray.any():
        return _floats(texts, numeric, decimal)[codes]
    if np.all(blank | _among(texts, ["true", "false"])):
        return np.where(blank, np.nan, _among(texts, ["true"]))[codes]

    dressed = _matching(texts, _DRESSED) & ~_matching(texts, _DOTTED_DATE) & ~blank
    if (numeric | dressed)[codes].sum() < NUMERIC_SHARE * (~blank[codes]).sum():
        return None
    row = int(stray.argmax())
    raise InputError(
        f"column {name!r} holds numbers, but row {row + 1} has {texts[codes[row]].as_py()!r}. "
        "Correct it, list it under `missing`, or choose `columns` without this one"
    )


def to_numbers(cells: pa.ChunkedArray, name: str, decimal: str, missing: list[str]) -> np.ndarray | None:
    """Floats, with NaN for a missing value; None for a column of text. A mixture is an error."""
    if pa.types.is_temporal(cells.type) or pa.types.is_nested(cells.type) or pa.types.is_binary(cells.type):
        return None
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if decimal == "." or not pa.types.is_string(cells.type):
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.float64(), safe=False).to_numpy()
    return _parsed(cells, name, decimal, missing)
