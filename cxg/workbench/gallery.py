"""The named constructions at a glance, and example sentences as frames that can be drawn."""

from itertools import pairwise

from cxg.brackets import Malformed, read
from cxg.constructions.construction import Construction
from cxg.frames import Record
from cxg.grammar.grammar import Grammar
from cxg.workbench.constructicon import outline
from cxg.workbench.naming import named_constructions
from cxg.workbench.portraits import portrait

VERBS, INSTANCES, EXAMPLES = 6, 1, 6


def gallery(grammar: Grammar) -> list[Record]:
    """Each with its commonest verbs and instance and its best example, the most frequent first."""
    cards = []
    for construction in sorted(named_constructions(grammar).values(), key=lambda c: -c.frequency):
        drawn = portrait(grammar, construction)
        cards.append(
            outline(grammar, construction)
            | {"verbs": drawn["verbs"][:VERBS], "instances": drawn["instances"][:INSTANCES]}
            | {"frames": example_frames(grammar, construction)[:1]}
        )
    return cards


def example_frames(grammar: Grammar, construction: Construction) -> list[Record]:
    """Its own examples or, for a sense, those of other constructions that have it."""
    lines = list(construction.sentences)
    if construction.roleset and not lines:
        mark = f":{construction.roleset}>"
        others = (line for c in grammar.inventory.values() for line in c.sentences)
        lines = list(dict.fromkeys(line for line in others if mark in line))[:EXAMPLES]
    return [_drawable(line) for line in lines]


def _drawable(line: str) -> Record:
    try:
        text, predicate, roles = read(line)
    except Malformed:  # as a hand-written example may be
        return {"text": line, "tokens": line.split(), "frame": None}
    cuts = {0, len(text), *(cut for mark in (predicate, *roles) for cut in (mark.start, mark.end))}
    tokens, places = list[str](), {0: 0}
    for start, end in pairwise(sorted(cuts)):
        tokens += text[start:end].split()
        places[end] = len(tokens)
    frame = {
        "roleset": predicate.name,
        "predicate": {"start": places[predicate.start], "end": places[predicate.end]},
        "roles": [{"label": r.name, "start": places[r.start], "end": places[r.end]} for r in roles],
    }
    return {"text": text, "tokens": tokens, "frame": frame}
