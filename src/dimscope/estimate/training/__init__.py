"""What rebuilds the calibration. A fit imports none of it."""
