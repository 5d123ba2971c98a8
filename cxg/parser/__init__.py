"""From tokens to trees: the bundled, benepar and gold parsers, and training."""
