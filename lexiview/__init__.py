"""LexiView: word–blob translation tables for tagged photos."""
