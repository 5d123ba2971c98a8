"""Comprehension: matching constructions, searching among them, and extracting frames."""
