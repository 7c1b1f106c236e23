"""A reader for each source format, giving a document's entries."""
