"""Annotated sets and figures, with a module for each format."""
