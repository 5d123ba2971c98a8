"""What a grammar is made of: constructions, the categorial network, weights, and their file."""
