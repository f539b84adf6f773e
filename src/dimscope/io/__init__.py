"""Files in, data sets out: formats, cleaning, downloads and stored results."""
