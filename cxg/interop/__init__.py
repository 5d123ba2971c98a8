"""Framesets in other tools: spaCy, pandas, NLTK and BIO tags."""
