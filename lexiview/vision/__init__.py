"""From pixels to regions, features and blobs."""
