"""English text as units: sentences, tokens, lemmas, classes, heads and inflection."""
