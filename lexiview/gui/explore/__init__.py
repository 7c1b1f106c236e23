"""The Explore task: its page, its toolbar, and the replay of EM."""
