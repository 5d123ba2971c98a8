"""Going on from a grammar, without the corpora that it was learned from.

    sentences ──counting──▶ more words, senses and constructions ──refitting──▶ new weights

`effect` then compares the two grammars, on sentences that were kept out of both steps.
"""
