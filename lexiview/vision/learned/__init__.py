"""Regions and features from the DINOv2 network."""
