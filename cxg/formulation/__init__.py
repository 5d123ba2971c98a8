"""Formulation: from a frame to a clause, by the constructions that comprehend."""
