"""What the source says and what people changed, as plain values."""
