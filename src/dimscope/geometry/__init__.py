"""Metric spaces as blocks of distances; neighbours, samples and smoothing."""
