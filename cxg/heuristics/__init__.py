"""Choosing among constructions: the paper's heuristics, the learned one, and a user's own."""
