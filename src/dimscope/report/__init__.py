"""Measurements in; the summary table and the page out."""
