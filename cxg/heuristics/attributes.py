"""The attributes that the learned heuristic's features combine, such as `marker = to`.

Each is a column of strings for a whole batch, made from the columns of `cxg.search.units`. "" is a
value that cannot be known, such as a skeleton's word, and voids the features that use it.

To add a feature:

1. Give its attribute a line in one of the dictionaries here: `"label above":
   units.label[units.parent[rows]]` in `of_units`, say.
2. Name it in `cxg.heuristics.templates`, alone or with one or two others.
3. Say what it means in `cxg.workbench.glosses`, and learn the grammar again.

A stored grammar relies on what its attributes meant, so add a new one rather than change one.
"""

from collections.abc import Sequence
from itertools import compress, groupby
from typing import Any

import numpy as np

from cxg.constructions.forms import Way
from cxg.fcg.units import Unit
from cxg.grammar.features import FUNCTIONS
from cxg.search.units import NO_UNIT, NONE, Ints, Mask, Runs, Strings, Units, ints, rows_of

Attributes = dict[str, Sequence[str] | Strings]

MANY = 21  # greater amounts are all alike

_RANGES = ("0", "1", "2", "3-4", "5-7", "8-12", "13-20", "over 20")
AMOUNTS = np.array(_RANGES, object).repeat(np.diff([0, 1, 2, 3, 5, 8, 13, MANY, MANY + 1]))
_RANKS = np.array([[f"{a + 1} of {b + 1}" for b in range(4)] for a in range(4)], object)
_UNTELLING = ("punct", "advp", "adv", "intj", "prn", "edited")  # about the structure around them
_VOICES = {"vp": "active", "vp-passive": "passive"}


def of_predicates(units: Units) -> Attributes:
    """Each word that may evoke a frame, its neighbours, and the phrases around it."""
    words, rows = units.predicates, rows_of(units.predicates)
    lemma, label, head, parent = units.lemma, units.label, units.head, units.parent[rows]
    # The telling units after a word. A noun's or adjective's may hang one level higher.
    is_higher = ~units.are("v")[rows] & (units.after(rows).sizes == 0)
    is_higher &= label[parent] == label[units.parent[parent]]
    particle = rows_of([word.particle or NO_UNIT for word in words])
    later = units.after(np.where(is_higher, parent, rows)).where(_telling(units)).without(particle)
    phrases = later.where(units.are("pp"))
    thing = head[later.where(units.are("np", in_slot=True)).last]
    above = units.ancestors(rows)
    heads = head[units.parent[above]] * units.are("vp", "pp")[units.parent[above]]
    governor = _first(heads * (units.start[heads] < units.start[rows, None]))
    before, after, second = (units.word_at[units.start[rows] + step] for step in (-1, 1, 2))
    features = [{} if word.first else word.features for word in words]
    parents = [units.all[row] for row in parent.tolist()]
    return {
        "lemma": lemma[rows],
        "predicate word": units.word[rows],
        "predicate tag": label[rows],
        "ending": [word.word and word.lemma[-3:] for word in words],
        "voice": [
            _VOICES.get(up.slot_class, "attributive") if word.syn_class == "v" else word.syn_class
            for word, up in zip(words, parents, strict=True)
        ],
        "particle": lemma[particle],
        "likelier class": [word.first.syn_class if word.first else "" for word in words],
        "corpus": ["" if word.word else "skeleton" for word in words],
        # In the tree.
        "sisters": _sisters(units, rows),
        "complements": _shapes(units, later),
        "parent": [f"{up.syn_class} in {(up.parent or NO_UNIT).syn_class}" for up in parents],
        "governor": lemma[governor],
        "subject": lemma[head[_first(_subjects(units)[above])]],
        "object": lemma[thing],
        "object tag": label[thing],
        "next phrase": [_kind(units.all[row]) for row in later.at(0).tolist()],
        "next head": lemma[head[later.at(0)]],
        "first preposition": _either(phrases.sizes > 0, units.marker[phrases.at(0)], NONE),
        "second preposition": _either(phrases.sizes > 1, units.marker[phrases.at(1)], NONE),
        "prepositional object": lemma[head[units.children(phrases.at(0)).last]],
        # In the sentence.
        "previous word": lemma[before],
        "previous tag": label[before],
        "next word": lemma[after],
        "next tag": label[after],
        "second next word": lemma[second * (after > 0)],
        # From the clause constructions, which see through passives, relative clauses and control.
        "functions": [" ".join(filter(own.get, FUNCTIONS[:5])) or NONE for own in features],
        "deep subject": [_head_of(own.get("subject")) for own in features],
        "deep object": [_head_of(own.get("object")) for own in features],
    }


def wordings(units: Units) -> list[str]:
    """Each word that may evoke a frame, with three words on either side."""
    found = []
    for word in units.predicates:
        words = units.structure_of(word).words
        place = word.start - words[0].start
        around = [each.word for each in words[max(place - 3, 0) : place + 4]]
        found.append(word.word and " ".join(around))
    return found


def of_units(units: Units, rows: Ints) -> Attributes:
    """Each unit that may fill a role. The inner head of "to the shop" is "shop"."""
    lemma, label, head, start, end = units.lemma, units.label, units.head, units.start, units.end
    first, last = units.word_at[start[rows]], units.word_at[end[rows] - 1]
    inner = head[np.where(units.are("pp")[rows], units.children(rows).last, rows)]
    marker, syn_class = units.marker[rows], units.syn_class[rows]
    is_unknown = units.are("pp", "sbar", "s", "whpp")[rows] & (units.word[first] == "")
    before, after = units.before(rows), units.after(rows)
    rank, later = (_alike(units, rows, sisters) for sisters in (before, after))
    return {
        "class": label[rows],
        "near miss": ["yes" * units.all[row].is_near_miss for row in rows.tolist()],
        "children": _shapes(units, units.children(rows).where(_telling(units))),
        "length": AMOUNTS.take(end[rows] - start[rows], mode="clip"),
        "marker": _either((marker != "") | is_unknown, marker, syn_class),
        "head": lemma[head[rows]],
        "head tag": label[head[rows]],
        "inner head": lemma[inner],
        "inner tag": label[inner],
        "inner ending": [
            f"{len(word)} digits" if word and tag == "CD" else word[-3:]
            for word, tag in zip(units.word[inner].tolist(), label[inner].tolist(), strict=True)
        ],
        "first word": units.word[first],
        "first tag": label[first],
        "last word": units.word[last],
        "left sister": label[before.last],
        "right sister": label[after.at(0)],
        "rank": _RANKS[rank.clip(max=3), (rank + later).clip(max=3)],
        "word before": lemma[units.word_at[start[rows] - 1]],
        "word after": lemma[units.word_at[end[rows]]],
    }


def of_way(way: Way) -> dict[str, str]:
    """The classes on a way. The short path leaves out auxiliaries' verb phrases, and repeats."""
    down = ("↙" if way.leftward else "↘") + "↓".join(way.downs)
    short = [*way.ups[:2], *(syn_class for syn_class, _ in groupby(way.ups[2:]))]
    if len(short) > 3 and short[2] == "vp":
        del short[2]
    return {
        "path": "↑".join(way.ups) + down,
        "short path": "↑".join(short) + down,
        "relations": "↑".join(way.ups[1:-1]) + "↓" + "↓".join(way.downs),  # of a dependency tree
        "side": "left" if way.leftward else "right",
    }


def of_turns(units: Units, words: Ints, heights: Ints) -> Attributes:
    """What each way passes that goes up from a word, and turns down so high above its parent."""
    lines = [words]
    for _ in range(heights.max(initial=0)):
        lines.append(units.parent[lines[-1]])
    levels = np.arange(len(lines))
    below = np.stack(lines, 1) * (levels <= heights[:, None])
    passed = below * (levels < heights[:, None])
    if "passing" not in units.known:
        units.known["passing"] = _passing(units)
    names, events, controllers = units.known["passing"]
    return {
        "closer subject": AMOUNTS[(_subjects(units)[passed] > 0).sum(1).clip(max=2)],
        "turn": _sisters(units, below[np.arange(len(words)), heights]),
        "controller": units.lemma[_first((controllers[below] * (levels > 0))[:, ::-1])],
        "way up": [
            " ".join(compress(names, line)) or NONE
            for line in events[passed[:, 1:]].any(1).tolist()
        ],
    }


def _passing(units: Units) -> tuple[list[str], Mask, Ints]:
    """What a way meets as it leaves each unit for its parent, and the word that it comes under."""
    rows, parent = np.arange(len(units.all)), units.parent
    before = units.before(rows)
    controllers = before.where(units.are("v", "n", "adj")).last * ~units.are("vp")
    met = {c: before.where(units.are(c)).sizes > 0 for c in ("whnp", "whadvp", "whpp", "in")}
    met["coordination"] = units.children(parent).where(units.are("cc")).sizes > 0
    met["object"] = (before.where(units.are("np")).sizes > 0) & units.are("vp")[parent]
    for name in set(units.slot_class[parent[controllers > 0]].tolist()):
        met[f"under {name}"] = (controllers > 0) & units.are(name, in_slot=True)[parent]
    return sorted(met), np.stack([met[name] for name in sorted(met)], 1), controllers


def _subjects(units: Units) -> Ints:
    """For each child of a clause, the last noun phrase before it."""
    if "subjects" not in units.known:
        nouns = units.before(np.arange(len(units.all))).where(units.are("np")).last
        units.known["subjects"] = nouns * units.are("s", "sq", "sinv")[units.parent]
    subjects: Ints = units.known["subjects"]
    return subjects


def _telling(units: Units) -> Mask:
    return ~units.are(*_UNTELLING)


def _shapes(units: Units, runs: Runs) -> list[str]:
    """The classes of the first six units of each run."""
    classes, ends = units.syn_class[runs.items].tolist(), np.minimum(runs.ends, runs.starts + 6)
    bounds = zip(runs.starts.tolist(), ends.tolist(), strict=True)
    return [" ".join(classes[start:end]) or NONE for start, end in bounds]


def _sisters(units: Units, rows: Ints) -> list[str]:
    """The same for each unit's telling sisters, with _ for itself."""
    before, after = (side(rows).where(_telling(units)) for side in (units.before, units.after))
    classes = units.syn_class[before.items].tolist()
    bounds = np.stack([units.parent[rows], *before[1:], *after[1:]], 1).tolist()
    return [
        " ".join([*classes[first:own], "_", *classes[later:end]][:6]) if parent else NONE
        for parent, first, own, later, end in bounds
    ]


def _alike(units: Units, rows: Ints, sisters: Runs) -> Ints:
    owners, others = sisters.each()
    same = units.slot_code[others] == units.slot_code[rows[owners]]
    return np.bincount(owners[same], minlength=len(rows))


def _first(lines: Ints) -> Ints:
    """The first unit that is there, in each line."""
    found: Ints = lines[np.arange(len(lines)), (lines > 0).argmax(1)]
    return found


def _either(condition: Mask, one: Strings, other: Any) -> Strings:
    return np.where(condition, one, np.asarray(other, object))


def _kind(unit: Unit) -> str:
    if unit.syn_class in ("s", "vp", "sbar"):
        return f"{unit.syn_class} {unit.children[0].label} {unit.head.label}"
    return unit.syn_class


def _head_of(values: Sequence[Any] | None) -> str:
    return values[0].head.lemma if values and isinstance(values[0], Unit) else NONE


_NOTHING = Units([], [])
PREDICATE = tuple(of_predicates(_NOTHING))
UNIT = tuple(of_units(_NOTHING, ints([])))
WAY = tuple(of_way(Way(0, (), False, ())))
TURN = tuple(of_turns(_NOTHING, ints([]), ints([])))
