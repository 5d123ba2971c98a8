"""The construction engine: units, and the matching and merging of constructions.

It knows no language and no PropBank, and holds no statistics.
"""
