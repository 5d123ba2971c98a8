"""The constructions of a grammar of frames, and the short notation for those that compete."""
