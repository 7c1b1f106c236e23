"""The lesson on the common-word bias: its sandbox, its charts and its steps."""
