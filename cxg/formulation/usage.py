"""How a roleset's roles are usually said, from the links of its slots and constellations.

Each estimate starts from all rolesets, and is refined by those whose role has the same function
tag, the same description and the same VerbNet class, and last by the roleset's own counts. So an
unseen roleset behaves like those that it resembles. Counts are those of the active clause.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from cxg.constructions.construction import Construction, Kind, Leaf, shape_of
from cxg.formulation.prepositions import Prepositions, description
from cxg.frames import CORE, PREDICATE
from cxg.grammar.grammar import Grammar

Key = TypeVar("Key", bound=Hashable)
Counts = defaultdict[Key, float]

TRUST = 3.0  # a coarser estimate counts as this many cases
MODIFIER_TRUST = 100.0  # where a modifier stands depends little on the roleset
MEMBERS = 2  # of a VerbNet class, which must have a form for the class to have it
PASSIVE = 0.02  # the least share of a sense's uses that are passive, for that to be offered
AGENT = "ARG0"
LEFT, RIGHT = "left", "right"

_SPINE = {"vp", "vp-passive", "adjp"}


class Place(NamedTuple):
    """Where a role stands, and as what class of phrase."""

    side: str
    syn_class: str


class Usage:
    """The grammar's counts, arranged for going from a role to its form."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.prepositions = grammar, Prepositions(grammar)
        self.senses: defaultdict[str, list[Construction]] = defaultdict(list)  # by roleset
        self.slots: dict[tuple[str, str, Place], Construction] = {}  # by word class and label
        self._rolesets: dict[str, str] = {}  # by the category of a sense
        self._slots: defaultdict[tuple[str, str], list[tuple[Place, Construction]]]
        self._slots = defaultdict(list)
        self._constellations: defaultdict[Hashable, list[Construction]] = defaultdict(list)
        self._leaves: defaultdict[Hashable, list[tuple[str, Construction]]] = defaultdict(list)
        self._passives: defaultdict[str, list[Construction]] = defaultdict(list)  # by subject
        self._forms: defaultdict[str, list[frozenset[Leaf]]] = defaultdict(list)  # by roleset
        self._members: defaultdict[str, list[str]] = defaultdict(list)  # by VerbNet class
        for name, roleset in grammar.rolesets.items():
            for verb_class in roleset.verbnet:
                self._members[verb_class].append(name)
        self._types: Counter[Hashable] = Counter()
        for c in grammar.inventory.values():
            if c.kind is Kind.SENSE and c.roleset and c.category:
                self.senses[c.roleset].append(c)
                self._rolesets[c.category] = c.roleset
            elif c.slot:
                self._add_slot(c)
        self._add_constellations()
        self._place_counts, self._marker_counts = cache(self._by_place), cache(self._by_marker)

    def places(self, roleset: str, word_class: str, label: str) -> dict[Place, float]:
        """The share of each place for which the role has a slot."""
        levels = self._place_counts(word_class, label)
        trust = TRUST if label in CORE else MODIFIER_TRUST
        return _refined([levels.get(key, {}) for key in self._keys(roleset, label)], trust)

    def markers(self, roleset: str, word_class: str, label: str, of: str) -> dict[str, float]:
        """The share of each preposition or subordinator, where the role is a phrase of a class."""
        counts = self._marker_counts(word_class, label, of)
        return _refined([counts.get(key, {}) for key in self._keys(roleset, label)], TRUST / 2)

    def has_form(self, roleset: str, leaves: frozenset[Leaf]) -> bool:
        """Whether the roleset, or its VerbNet class, was seen with these roles in these forms."""

        def shows(other: str) -> bool:
            wanted = self._tagged(roleset, leaves)
            return any(wanted <= self._tagged(other, form) for form in self._forms.get(other, ()))

        known = self.grammar.rolesets.get(roleset)
        own = known.verbnet if known else ()
        classes = [c for c in self._members if any(f"{o}-".startswith(f"{c}-") for o in own)]
        members = {member for c in classes for member in self._members[c]}
        is_own = any(leaves <= form for form in self._forms.get(roleset, ()))
        return is_own or sum(map(shows, members)) >= MEMBERS

    def has_passive(self, roleset: str, label: str) -> bool:
        """Whether the role was seen often enough as the subject of the roleset's passive."""
        seen = sum([self.link(roleset, slot) for slot in self._passives.get(label, ())])
        return seen > PASSIVE * sum([sense.frequency for sense in self.senses.get(roleset, ())])

    def _tagged(self, roleset: str, leaves: frozenset[Leaf]) -> set[Leaf]:
        """With function tags for labels, since rolesets number the same role differently."""
        tags = self.grammar.rolesets[roleset].functions
        return {(tags.get(label, label), *form) for label, *form in leaves}  # type: ignore[misc]

    def is_attested(self, roleset: str, label: str) -> bool:
        """Whether the roleset is linked to any slot for the role."""
        return any(roleset in self._place_counts(c, label) for c in ("v", "adj"))

    def constellations(self, voice: str, leaves: Iterable[tuple[str, Leaf]]) -> list[Construction]:
        """Those with these leaves on these sides, in any order."""
        return self._constellations.get((voice, frozenset(leaves)), [])

    def productivity(self, voice: str, leaves: Iterable[tuple[str, Leaf]]) -> float:
        """The share of rolesets with this shape, among those with the same roles and voice."""
        shape, group = _outline(voice, leaves)
        return (self._types[shape] + 0.1) / (self._types[group] + 1)

    def link(self, roleset: str, construction: Construction) -> int:
        """The weight of a construction's links to the roleset's senses."""
        links = self.grammar.network.neighbours(construction.category or "")
        return sum([links.get(sense.category or "", 0) for sense in self.senses.get(roleset, ())])

    def _add_slot(self, c: Construction) -> None:
        if len(c.roles) != 1 or len(legs := c.form.ways()) != 1 or len(legs[0].downs) != 1:
            return
        _, (word_class, *ups), leftward, (syn_class,) = legs[0]
        label = c.roles[0][1]
        is_near = ups[-1] == "s" or label not in CORE if leftward else len(ups) == 1
        if not (is_near and _SPINE.issuperset(ups[:-1] if ups[-1] == "s" and leftward else ups)):
            return
        if any(unit.words for unit in c.form.units):
            return
        place = Place(LEFT if leftward else RIGHT, syn_class)
        if ups[0] != "vp-passive":
            self.slots.setdefault((word_class, label, place), c)
        elif label == AGENT:
            return
        elif label in CORE:
            self._passives[label] += [c] * leftward
            place = Place(RIGHT, syn_class)
        self._slots[word_class, label].append((place, c))

    def _add_constellations(self) -> None:
        inventory = self.grammar.inventory.values()
        shapes = [(c, *shape_of(c)) for c in inventory if c.kind is Kind.CONSTELLATION]
        # The marker of a passive's agent says nothing about the active clause.
        agents: Counter[str] = Counter()
        for c, voice, leaves in shapes:
            if voice == "passive":
                agents.update({m: c.frequency for label, _, m in leaves if label == AGENT and m})
        passive_only = {("passive", marker) for marker, _ in agents.most_common(1)}
        for c, voice, leaves in shapes:
            place = [label for label, _, _ in leaves].index(PREDICATE)
            sided = [(LEFT if n < place else RIGHT, leaf) for n, leaf in enumerate(leaves)]
            self._constellations[voice, frozenset(sided)].append(c)
            rolesets = [roleset for roleset, _ in self._linked(c)]
            for key in _outline(voice, sided):
                self._types[key] += len(rolesets)
            for roleset in rolesets if leaves[place][1] == "v" else ():
                self._forms[roleset].append(frozenset(leaves))
            for label, syn_class, marker in leaves[place + 1 :]:
                if (voice, marker) not in passive_only and (marker or syn_class != "pp"):
                    self._leaves[leaves[place][1], label, syn_class].append((marker, c))

    def _by_place(self, word_class: str, label: str) -> dict[Hashable, Counts[Place]]:
        slots = self._slots.get((word_class, label), [])
        usable = [(p, c) for p, c in slots if (word_class, label, p) in self.slots]
        return self._levels(label, usable)

    def _by_marker(self, word_class: str, label: str, of: str) -> dict[Hashable, Counts[str]]:
        return self._levels(label, self._leaves.get((word_class, label, of), []))

    def _levels(
        self, label: str, uses: Sequence[tuple[Key, Construction]]
    ) -> dict[Hashable, Counts[Key]]:
        """Counts for each of `_keys`. Among others, a roleset counts once however frequent."""
        own: defaultdict[str, Counts[Key]] = defaultdict(lambda: defaultdict(float))
        levels: defaultdict[Hashable, Counts[Key]] = defaultdict(lambda: defaultdict(float))
        for use, construction in uses:
            levels[None][use] += 0.01
            for roleset, weight in self._linked(construction):
                own[roleset][use] += weight
        for roleset, counts in own.items():
            levels[roleset], total = counts, sum(counts.values()) + 1
            for key in self._keys(roleset, label)[:-1]:
                for use, count in counts.items():
                    levels[key][use] += count / total
        levels.pop((), None)
        return dict(levels)

    def _linked(self, construction: Construction) -> Iterator[tuple[str, int]]:
        for other, weight in self.grammar.network.neighbours(construction.category or "").items():
            if other in self._rolesets:
                yield self._rolesets[other], weight

    def _keys(self, roleset: str, label: str) -> list[Hashable]:
        """The groups that a role belongs to, from all rolesets down to its own. () is none."""
        known = self.grammar.rolesets.get(roleset)
        if not known or label not in known.functions:
            return [None, (), (), (), roleset]
        tagged = known.functions[label], AGENT in known.roles
        verb_class = (*tagged, "class", known.verbnet[0]) if known.verbnet else ()
        return [None, tagged, (*tagged, description(known, label)), verb_class, roleset]


def with_noun(places: dict[Place, float], bare: float) -> dict[Place, float]:
    """The shares of an object and an oblique, moved half way to how likely a noun is `bare`."""
    own = {Place(RIGHT, "np"): bare, Place(RIGHT, "pp"): 1 - bare}
    means = {place: math.sqrt(places.get(place, 0) * share) for place, share in own.items()}
    total = sum([places.get(place, 0) for place in own])
    return places | {p: total * mean / sum(means.values()) for p, mean in means.items() if mean}


def _outline(voice: str, leaves: Iterable[tuple[str, Leaf]]) -> tuple[Hashable, Hashable]:
    """A shape without its markers, and what it shares with those that it competes with."""
    shape = frozenset((side, label, syn_class) for side, (label, syn_class, _) in leaves)
    subjects = sum([side == LEFT for side, _, _ in shape])
    return (voice, shape), (voice, subjects, frozenset(label for _, label, _ in shape))


def _refined(levels: Sequence[Mapping[Key, float]], trust: float) -> dict[Key, float]:
    shares: dict[Key, float] = {}
    for counts in levels:
        prior = trust if shares else 0.0
        if total := sum(counts.values()) + prior:
            keys = {**shares, **counts}
            shares = {k: (counts.get(k, 0) + prior * shares.get(k, 0)) / total for k in keys}
    return shares
