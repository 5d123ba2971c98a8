"""Metrics, significance, the analyses of Moerman et al. (2024), experiments and their reports."""
