"""Defaults that Python, the command and the workflow must share to give the same answer."""

SAMPLE_SIZE = 16_000  # rows; the size of Dunne's samples
METRIC = "euclidean"
MOST_DENSE_VALUES = 250_000_000  # that sparse data are expanded to; 2 GB in float64
