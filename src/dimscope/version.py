"""The version, which the build and every stored record read from here."""

__version__ = "0.3.0"
