"""A data set and settings in, a typed measurement out."""
