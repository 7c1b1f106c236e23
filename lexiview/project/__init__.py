"""The .lexiview file: building it, reading it, and correcting its labels."""
