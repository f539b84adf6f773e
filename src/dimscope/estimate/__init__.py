"""The calibrated estimate of intrinsic dimension."""
