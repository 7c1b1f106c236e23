"""The linked views, one to a module."""
