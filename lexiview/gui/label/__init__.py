"""The Label task: tag, outline, review."""
