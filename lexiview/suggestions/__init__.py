"""What to tag, merge or leave out. Pure functions that propose, and change nothing."""
