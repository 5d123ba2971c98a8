"""Comprehension: a grammar and a heuristic applied to parses, with frames and traces as results."""
