"""Learning what a dependency treebank's labels mean, since no scheme is known in advance.

    tag vb vb vbd vbg vbn vbp vbz       tags that begin alike and share their lemmas are one class
    scheme adpositions in to            small classes whose words tell a phrase's role
    scheme cases case                   what in a role's morphology tells it
    scheme voices voice verbform        and what in the predicate's

A clue tells a role if it helps to guess the label, once the relation and the side are known.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cxg.comprehension.dependencies import adposition, dependency_units
from cxg.english.language import language_of
from cxg.fcg.dependencies import MORPH, morph
from cxg.fcg.units import Unit
from cxg.frames import FrameSet
from cxg.grammar.tree_rules import TreeRules, class_name
from cxg.sentence import Dependencies

SAMPLE = 3000  # sentences are enough to tell the markers
SHARED = 0.5  # of a tag's words must have a lemma of the commoner tag whose class it joins
FEW, MOST = 25, 0.75  # in a small class, so few forms make up that share of the words
RIVAL = 0.2  # of the best clue's gain, for another to count too
CAUTION = 5  # roles: a value seen less often says little


class _Role(NamedTuple):
    label: str
    predicate: Unit
    unit: Unit


def learn_scheme(
    corpus: Sequence[tuple[FrameSet, Dependencies]], language: str | None
) -> dict[str, tuple[str, ...]]:
    """The lines by which a grammar de-renders such trees."""
    lemmas, relations = defaultdict[str, Counter[str]](Counter), Counter[str]()
    forms, evoking, has_spans = defaultdict[str, Counter[str]](Counter), set[str](), False
    for gold, tree in corpus:
        tags = [*map(class_name, tree.tags)]
        for tag, lemma, token in zip(tags, tree.lemmas, gold.tokens, strict=True):
            lemmas[tag][(lemma or token).lower()] += 1
            forms[tag][token.lower()] += 1
        relations.update(map(class_name, tree.relations))
        evoking.update([tags[frame.evoking_token] for frame in gold])
        has_spans = has_spans or any(r.end - r.start > 1 for frame in gold for r in frame.roles)

    sample = corpus[:: len(corpus) // SAMPLE + 1]
    roles = [role for gold, tree in sample for role in _roles(gold, tree)]
    filling = Counter([unit.label for _, word, unit in roles if unit.parent is word.parent])
    small = [tag for tag, own in forms.items() if _is_small(own)]
    scheme = {
        "tags": sorted(lemmas),
        "relations": sorted(relations, key=lambda name: (-filling[name], -relations[name], name)),
        "adpositions": _telling(roles, small, lambda r, tag: adposition(r.unit.head, [tag])),
        "cases": _telling_morphology(roles, lambda role: role.unit.head),
        "voices": _telling_morphology(roles, lambda role: role.predicate),
    }
    language = language or language_of([gold.sentence for gold, _ in sample])
    return {
        "trees dependency": (f"language={language}", f"roles={'spans' if has_spans else 'heads'}"),
        **{f"scheme {name}": tuple(words) for name, words in scheme.items() if words},
        **{f"tag {tags[0]}": tuple(tags) for tags in _classes(lemmas, evoking) if tags[1:]},
    }


def _roles(gold: FrameSet, tree: Dependencies) -> Iterator[_Role]:
    structure = dependency_units(gold.tokens, tree, TreeRules({}))
    for frame in gold:
        word = structure.words[frame.evoking_token]
        for role in frame.roles:
            if unit := structure.covering(role.start, role.end, word):
                yield _Role(role.label, word, unit)


def _classes(lemmas: Mapping[str, Counter[str]], tags: set[str]) -> list[list[str]]:
    classes: list[list[str]] = []
    for tag in sorted(tags, key=lambda tag: (-lemmas[tag].total(), tag)):
        for others in [others for others in classes if others[0][0] == tag[0]]:
            known = {lemma for other in others for lemma in lemmas[other]}
            if sum(n for x, n in lemmas[tag].items() if x in known) >= SHARED * lemmas[tag].total():
                others.append(tag)
                break
        else:
            classes.append([tag])
    return [sorted(tags, key=len) for tags in classes]


def _is_small(forms: Counter[str]) -> bool:
    """Pronouns that inflect have many forms, and so mark nothing. Nor does punctuation."""
    common = [n for form, n in forms.most_common(FEW) if any(map(str.isalpha, form))]
    return sum(common) >= MOST * forms.total()


def _telling_morphology(roles: Sequence[_Role], word_of: Callable[[_Role], Unit]) -> list[str]:
    values = {value for role in roles for value in word_of(role).features.get(MORPH, ())}
    names = [*{value.partition(":")[0] for value in values}]
    return _telling(roles, names, lambda role, name: morph(word_of(role), [name]))[:2]


def _telling(
    roles: Sequence[_Role], clues: Sequence[str], value: Callable[[_Role, str], str]
) -> list[str]:
    """The clues that tell the most, the best first."""
    gains = {clue: _gain(roles, [value(role, clue) for role in roles]) for clue in sorted(clues)}
    least = max([RIVAL * gain for gain in gains.values()] + [1.0])
    return sorted([clue for clue in gains if gains[clue] >= least], key=lambda clue: -gains[clue])


def _gain(roles: Sequence[_Role], values: Sequence[str]) -> float:
    """In log-likelihood, when each role's label is guessed from those of the others."""
    rows = [
        ((unit.slot_class, unit.start < word.start), value, label)
        for (label, word, unit), value in zip(roles, values, strict=True)
    ]
    counts = Counter[Hashable]()
    for place, value, label in rows:
        counts.update([place, (place, None, label), (place, value), (place, value, label)])
    gain = 0.0
    for place, value, label in rows:
        if value and (before := (counts[place, None, label] - 1) / counts[place]):
            agreeing = counts[place, value, label] - 1 + CAUTION * before
            gain += math.log(agreeing / (counts[place, value] - 1 + CAUTION) / before)
    return gain
