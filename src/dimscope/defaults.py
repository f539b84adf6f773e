"""Defaults that Python, the command and the workflow must share to give the same answer."""

SAMPLE_SIZE = 16_000  # rows; the size of Dunne's samples
METRIC = "euclidean"
