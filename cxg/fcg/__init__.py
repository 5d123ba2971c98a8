"""The construction engine: units, constructions, match, merge and search.

It knows no English and holds no statistics.
"""
