"""The largest input that dimscope takes. Sizes are checked before the content is loaded."""

from dimscope.checks import InputError

MOST_VALUES = 2_500_000_000  # 50,000 x 50,000
MOST_TEXT_BYTES = 4_000_000_000
MOST_SHEET_BYTES = 1_500_000_000  # of the XML inside an xlsx file
MOST_EDGE_BYTES = 500_000_000


def refuse_above(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"it holds over {limit:,} {unit}, which is the limit for this format; pass a part of it")
