"""The Teach task: one large chart, one sentence, and the controls that its step needs."""
