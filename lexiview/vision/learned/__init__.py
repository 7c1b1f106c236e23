"""Regions and features from the DINOv2 network."""

PATCH = 14
"""The side of the network's square patches, in pixels."""
