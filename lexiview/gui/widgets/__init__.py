"""Building blocks of the views. They know nothing of the explorer."""
