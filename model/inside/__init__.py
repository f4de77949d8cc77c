"""Looking inside a run: its values, the arithmetic between them, and what an edit changes."""
