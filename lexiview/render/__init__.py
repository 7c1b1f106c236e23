"""Colours, overlays and charts, for the window and for files."""
