"""Simulated data: stand-ins, families of signals and benchmark manifolds."""
