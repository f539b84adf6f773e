"""Optimal-transport curves, tangents and local dimension ("Measuring the Data", steps 1 to 3)."""
