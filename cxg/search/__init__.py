"""Choosing among the constructions that compete for a word, over tables for a whole batch."""
