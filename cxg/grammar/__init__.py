"""A whole grammar: its constructions with their weights, its file, its text, and patches."""
