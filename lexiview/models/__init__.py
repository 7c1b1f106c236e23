"""Models that learn which word goes with which region."""
