"""The benchmark suite of known signal dimension. The calibration draws on none of its code."""
