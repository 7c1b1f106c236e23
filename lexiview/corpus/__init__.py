"""Images, keywords and the split, with a reader for each source format."""
