"""From text to units: tokens, lemmas, the three parsers, and de-rendering."""
