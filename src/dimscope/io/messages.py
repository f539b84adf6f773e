"""Wording that the readers share."""


def some(names: list[str], most: int = 8) -> str:
    shown = ", ".join(map(repr, names[:most]))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def skipped(lines: list[str], where: str) -> list[str]:
    """The note on some lines that are no rows, if there are any."""
    texts = [line[:60] for line in lines if line]
    which = some(texts, 3) if texts else "all empty"
    return [f"Skipped {len(lines):,} line(s) {where}: {which}."] if lines else []
