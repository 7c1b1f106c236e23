"""A writer for each export format, given the final labels."""
