"""The third stage: the ways to read a dimension."""
