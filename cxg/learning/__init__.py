"""From an annotated corpus to a grammar."""
