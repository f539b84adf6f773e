"""Files in, arrays out: downloads, readers and simulated data."""
