"""Cells of text as numbers, in the spellings that people and spreadsheets use."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dimscope.checks import InputError

BLANKS = ["", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "<na>", ".", "?"]
GROUPING = "['’ \u00a0\u202f]"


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


def to_numbers(cells: pa.ChunkedArray, name: str, decimal: str, missing: list[str]) -> np.ndarray | None:
    """Floats, with NaN for a missing value; None for a column of text. A mixture is an error."""
    if pa.types.is_temporal(cells.type) or pa.types.is_nested(cells.type) or pa.types.is_binary(cells.type):
        return None
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if decimal == "." or not pa.types.is_string(cells.type):
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.float64(), safe=False).to_numpy()

    # Most columns repeat their values, so each distinct one is read once.
    coded = cells.combine_chunks().dictionary_encode(null_encoding="encode")
    texts, codes = pc.utf8_trim_whitespace(coded.dictionary.fill_null("")), coded.indices.to_numpy()

    def flags(test: pa.Array) -> np.ndarray:
        return test.to_numpy(zero_copy_only=False)

    blank = flags(pc.is_in(pc.utf8_lower(texts), pa.array(BLANKS + [code.lower() for code in missing])))
    numeric = flags(pc.match_substring_regex(texts, NUMBER[decimal])) & ~blank
    stray = ~(blank | numeric)[codes]
    lower = pc.utf8_lower(texts)
    if stray.any() and np.all(blank | flags(pc.is_in(lower, pa.array(["true", "false"])))):
        return np.where(blank, np.nan, flags(pc.equal(lower, "true")))[codes]
    if stray.any():
        numberlike = (flags(pc.match_substring_regex(texts, _DRESSED)) & ~blank) | numeric
        numberlike &= ~flags(pc.match_substring_regex(texts, _DOTTED_DATE)) | numeric
        if numberlike[codes].sum() < 0.3 * (~blank[codes]).sum():
            return None
        row = int(stray.argmax())
        raise InputError(
            f"column {name!r} holds numbers, but row {row + 1} has {texts[codes[row]].as_py()!r}. "
            "Correct it, list it under `missing`, or choose `columns` without this one"
        )
    plain = pc.if_else(numeric, texts, None)
    for old, new in (
        (f"{GROUPING}|[{',' if decimal == '.' else '.'}]", ""),
        (",", "."),
        ("−", "-"),
        (r"^\+", ""),
    ):
        plain = pc.replace_substring_regex(plain, old, new)
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)[codes]
