"""The attributes that the learned heuristic's features combine, such as `marker = to`.

To add a feature:

1. Give its attribute a line in one of the dictionaries here: `"is plural": str(...)` in
   `unit.of_unit`, say. A value is a string. "" is one that can't be known, such as a skeleton's
   word, and voids the features that use it.
2. Name it in `cxg.heuristics.templates`, alone or with one or two others.
3. Learn the grammar again.

A stored grammar relies on what its attributes meant, so add a new one rather than change one.
"""
