"""Growing a construction inventory and its categorial network, one annotated frame at a time."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from typing import Any

from cxg.constructions.construction import (
    GUESSED_LEMMA,
    GUESSED_ROLESET,
    Construction,
    Kind,
    lexical,
    proposal,
    sense,
    structure,
)
from cxg.constructions.forms import Words, smallest_form
from cxg.fcg.dependencies import ancestors
from cxg.fcg.network import CategorialNetwork, Link
from cxg.fcg.units import HEAD, Unit
from cxg.frames import Roleset
from cxg.grammar.grammar import Grammar
from cxg.learning.observations import HIDDEN_LEMMA, INCOMPLETE, Observation

EXAMPLES = 3
GUESS_WEIGHT = 2.0  # no corpus has examples of it to fit, and nearly every verb evokes a frame
REPEATING = 1 / 3  # of a slot's roles: if so many repeat a nearer one's label, it is a modifier


class Inventory:
    """The constructions and links that have been counted so far."""

    def __init__(self, slots: bool, rolesets: Mapping[str, Roleset]) -> None:
        self.slots, self.rolesets = slots, rolesets
        self.constructions: dict[Hashable, Construction] = {}
        self.links: Counter[Link] = Counter()
        self.skipped: Counter[str] = Counter()
        self._repeats: Counter[str] = Counter()

    def learn(
        self, frame: Observation, example: str, reached: Container[Unit] | None = None
    ) -> tuple[list[Construction], list[Link]]:
        """Count a frame's constructions and links, and say which they were.

        Given the units that paths have `reached`, a role in any other counts as a proposed one.
        """
        if not (self.slots or frame.complete):
            self.skipped[INCOMPLETE] += 1
            return [], []
        word = self._lexical(frame)
        meaning = self._known(sense, frame.roleset, self.slots)
        if self.slots:
            structures = [
                (self._slot if reached is None or unit in reached else self._proposed)(
                    frame.word, label, unit
                )
                for label, unit in frame.roles
            ]
            if frame.word.slot_class == HEAD:
                self._count_repeats(structures)
        else:
            core = [(label, unit) for label, unit in frame.roles if "ARGM" not in label]
            if frame.word.slot_class == HEAD:  # a role inside another is no leaf of their form
                units = {unit for _, unit in core}
                core = [role for role in core if units.isdisjoint(ancestors(role[1]))]
            others = [role for role in frame.roles if role not in core]
            structures = [
                self._whole(frame.word, core),
                *(self._modifier(frame.word, *r) for r in others),
            ]

        owners = [word, meaning] if word else [meaning]
        links = [(word.name, meaning.name)] if word else []
        links += [(owner.name, c.category) for c in structures if c.category for owner in owners]
        self.links.update(links)
        for construction in owners + structures:
            construction.frequency += 1
            if len(construction.examples) < EXAMPLES and example not in construction.examples:
                construction.examples += (example,)
        return owners + structures, links

    def add_aliases(self, excluded: frozenset[str]) -> None:
        """Add the words and senses of the frame files, with links that weigh nothing yet."""
        for name, roleset in self.rolesets.items():
            for alias, syn_class in () if name in excluded else roleset.aliases:
                lemma, _, particle = alias.partition("_")
                if "_" not in particle and (syn_class == "v" or not particle):
                    word = self._known(lexical, syn_class, lemma, particle)
                    self.links[word.name, self._known(sense, name, self.slots).name] += 0

    def add_guess(self, is_english: bool) -> None:
        """Let a word that has no construction of its own evoke a roleset named after it.

        In English that is a verb. Other corpora show which classes do, and how rolesets are spelt.
        """
        classes, roleset = (["v"], GUESSED_ROLESET) if is_english else self._usual_evoking()
        guess = self._known(sense, roleset, self.slots)
        guess.weight = GUESS_WEIGHT if is_english else 0.0
        for syn_class in classes:
            self.links[self._known(lexical, syn_class, None).name, guess.name] += 0

    def _usual_evoking(self) -> tuple[list[str], str]:
        endings, classes = Counter[str](), set[str]()
        words = {
            c.name: c.form.units[0] for c in self.constructions.values() if c.kind is Kind.LEXICAL
        }
        senses = {c.name for c in self.constructions.values() if c.kind is Kind.SENSE}
        for word, name in self.links:
            if word in words and name in senses:
                classes.add(words[word].syn_class)
                endings["".join(name.rpartition(".")[1:]) if "." in name[1:-1] else ""] += 1
        return sorted(classes), GUESSED_LEMMA + endings.most_common(1)[0][0]

    def free_repeats(self) -> None:
        """Make modifiers of the slots that give a role again, as that of a second conjunct does."""
        for slot in self.constructions.values():
            if self._repeats[slot.name] > REPEATING * slot.frequency:
                slot.kind = Kind.MODIFIER

    def _count_repeats(self, slots: list[Construction]) -> None:
        given = set()
        for slot in sorted(slots, key=lambda slot: slot.form.size):
            self._repeats[slot.name] += (label := slot.roles[0][1]) in given
            given.add(label)

    def remove(self, constructions: Iterable[Construction]) -> None:
        """Forget argument structures or modifiers, with their links."""
        names = {construction.name for construction in constructions}
        self.constructions = {k: c for k, c in self.constructions.items() if c.name not in names}
        self.links = Counter({link: n for link, n in self.links.items() if link[1] not in names})

    def grammar(self) -> Grammar:
        """The inventory as it stands, with the most frequent of each kind first."""
        ordered = sorted(self.constructions.values(), key=lambda c: (c.kind, -c.frequency, c.name))
        inventory = {construction.name: construction for construction in ordered}
        return Grammar(inventory, CategorialNetwork.of(self.links), rolesets=dict(self.rolesets))

    def _known(self, make: Callable[..., Construction], *arguments: Any) -> Construction:
        """The construction that `make` gives for these arguments, made only the first time."""
        if (found := self.constructions.get(key := (make, *arguments))) is None:
            found = self.constructions[key] = make(*arguments)
        return found

    def _lexical(self, frame: Observation) -> Construction | None:
        word = frame.word
        # Without a lemma, its construction would have the name of the one for unknown words.
        if word.lemma not in ("", "*") and (word.word or word.syn_class == "v"):
            return self._known(lexical, word.syn_class, word.lemma, frame.particle)
        # In a skeleton, decide.01 on a noun was "decision", which only the frame files can tell.
        roleset = self.rolesets.get(frame.roleset)
        aliases = (
            [a for a, c in roleset.aliases if c == word.syn_class and "_" not in a]
            if roleset
            else []
        )
        aliases = [alias for alias in aliases if not alias.endswith("ing")] or aliases
        if len(aliases) == 1:
            return self._known(lexical, word.syn_class, aliases[0], "")
        self.skipped[HIDDEN_LEMMA] += 1
        return None

    def _whole(self, word: Unit, roles: list[tuple[str, Unit]]) -> Construction:
        form, places = smallest_form(word, {unit: () for _, unit in roles})
        return self._known(
            structure, form, tuple(zip(places, [r[0] for r in roles], strict=True)), True, False
        )

    def _slot(self, word: Unit, label: str, unit: Unit) -> Construction:
        form, (place,) = smallest_form(word, {unit: ()})
        return self._known(structure, form, ((place, label),), False, True)

    def _proposed(self, word: Unit, label: str, unit: Unit) -> Construction:
        leftward = unit.start < word.start
        return self._known(proposal, word.syn_class, label, unit.slot_class, leftward)

    def _modifier(self, word: Unit, label: str, unit: Unit) -> Construction:
        linked = unit.syn_class in ("pp", "sbar", "s") or not word.word
        if word.slot_class == HEAD:
            linked = bool(unit.marker)
        feature = "marker" if linked else "lemma" if unit.end - unit.start == 1 else "string"
        words: Words = ((feature, unit.feature(feature)),)
        form, (place,) = smallest_form(word, {unit: words})
        modifier = self._known(structure, form, ((place, label),), linked, False)
        modifier.kind = Kind.MODIFIER
        return modifier
