"""Metrics, sweeps and comparisons."""
