"""From a document to an analysis, a fit and the final labels; building and editing."""
