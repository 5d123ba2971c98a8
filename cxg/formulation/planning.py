"""The search: a word, a slot for each role, a voice and a constellation, as one plan for a clause.

word, sense ─▶ earlier sets ─▶ slots ─▶ sets ─▶ one of `voices` ─▶ constellation ─▶ later sets
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from cxg.constructions.construction import Construction
from cxg.errors import CxgError
from cxg.fcg.inventory import SEARCHED
from cxg.fcg.match import Bindings, match
from cxg.fcg.merge import merge, undo
from cxg.fcg.plain import Application
from cxg.fcg.stages import Stages
from cxg.fcg.units import Unit
from cxg.formulation.lexicon import Lexicon, Word
from cxg.formulation.prepositions import NONE, blended, noun_attributes, role_attributes
from cxg.formulation.structure import Message, units_of, word_of
from cxg.formulation.usage import LEFT, RIGHT, Place, with_noun
from cxg.frames import CORE, PREDICATE

ORIGIN = "origin"  # the set that is applied to a frame's sentence, and not to its clause
VOICES = "voices"  # the set whose constructions compete: each match is another clause
COMBINATIONS = 32  # of slots, that are tried for each word
MODIFIER_RIVAL = 0.1  # times the share of a modifier's likeliest form: no rarer one is tried
MARKERS = 3  # that are tried for each role
NEAR = 0.6  # times the share of the likeliest preposition: as good as a tie
SUITED = 3.0  # how many times likelier a preposition is if the grammar says that it suits a noun


class InTheWay(CxgError):
    """No construction can express a role."""

    def __init__(self, label: str, cause: str) -> None:
        super().__init__(f"{label} is in the way: {cause}")
        self.label = label


class Option(NamedTuple):
    """A slot for a role, and its share among the ways to say that role."""

    share: float
    role: Unit
    slot: Construction
    marker: str


class Plan(NamedTuple):
    """The choices that make one clause."""

    score: float
    cost: float  # which has been taken off the score
    options: tuple[Option, ...]
    voice: tuple[Construction, Bindings]
    constellation: Construction | None


class Planner:
    """Plans the clauses that say one message with one word."""

    def __init__(self, message: Message, word: Word, lexicon: Lexicon, sets: "Sets") -> None:
        self.message, self.word, self.usage, self.sets = message, word, lexicon.usage, sets
        self.predicate, self.roleset = message.predicate, message.meaning.roleset
        self._turned, self.applied = lexicon.turned, list[Application]()
        for step in word.steps:
            self.applied += self._apply(step)
            # A correction need not name its word, nor the class of that.
            self.predicate.features = {
                "say": (word.lemma,),
                "word-class": ("v",),
            } | self.predicate.features
        self.fits = len(self.applied) == len(word.steps)  # a step may ask for a role's words
        message.structure.units += units_of(self.predicate, "v")
        self.applied += sets.apply(sets.before_slots, message)
        self._blocked: list[Unit] = []
        self._saved = message.saved()

    def plans(self) -> list[Plan]:
        """Those of the likeliest combinations of slots, in each voice."""
        if not self.fits:
            return []
        labels = self.message.labels
        combinations: list[tuple[Option, ...]] = [()]
        for options in map(self._options, labels):
            longer = [(*chosen, option) for chosen in combinations for option in options]
            combinations = nlargest(COMBINATIONS, longer, _likelihood)
        found: list[Plan] = []
        for chosen in combinations:
            if self._fill(chosen) is not None:
                found += self._voices(chosen)
        if labels and not found:
            rivals = [role for role in labels if labels[role] in CORE] or list(labels)
            role = next((role for role in self._blocked if role in labels), rivals[-1])
            raise InTheWay(labels[role], "no construction has a place for it beside the others")
        return found

    def carry_out(self, plan: Plan) -> list[Application]:
        """Merge a plan and the later sets into the message, and give all that applied."""
        applied = [*self.applied, *(self._fill(plan.options) or ())]
        voice, bindings = plan.voice
        applied.append(Application(voice, bindings, merge(voice.parts, bindings) or []))
        self.message.structure.units += [bindings[name] for name in voice.parts.made]
        applied += self._apply(plan.constellation) if plan.constellation else []
        return applied + self.sets.apply(self.sets.after_voices, self.message)

    def _apply(self, construction: Construction, role: Unit | None = None) -> list[Application]:
        """Match and merge a construction of comprehension, turned round."""
        turned = self._turned(construction)
        for bindings in match(turned.parts, self.predicate, self.usage.grammar):
            is_for_role = role is None or role in bindings.values()
            if is_for_role and (changes := merge(turned.parts, bindings)) is not None:
                return [Application(turned, bindings, changes)]
        return []

    def _options(self, role: Unit) -> list[Option]:
        usage, label = self.usage, self.message.labels[role]
        word_class = word_of(self.predicate, "word-class") if label in CORE else "v"
        found, likely = [], self._prepositions(role)
        places = usage.places(self.roleset, word_class, label)
        if likely and label in CORE and not word_of(role, "had"):
            places = with_noun(places, likely[NONE])
        for place, share in places.items():
            learned = usage.slots[word_class, label, place]
            is_possible = place.syn_class in role.values("can-be") and share
            if is_possible and word_of(role, "side") in ("", place.side):
                for application in self._apply(learned, role):
                    undo(application.changes)
                    markers = self._markers(role, word_class, place, likely)
                    found += [(share * _factor(learned), learned, *each) for each in markers]
        if not found:
            what = {"np": "a noun phrase", "pp": "a prepositional phrase"}
            kind = what.get(kind := word_of(role, "kind"), f"a phrase of class {kind}")
            raise InTheWay(label, f"no slot construction gives a clause that role as {kind}")
        total = sum({slot.name: share for share, slot, _, _ in found}.values())
        options = [
            Option(share * part / total, role, c, marker) for share, c, marker, part in found
        ]
        options.sort(key=lambda option: -option.share)
        least = 0.0 if label in CORE or word_of(role, "had") else options[0].share * MODIFIER_RIVAL
        return [option for option in options if option.share >= least]

    def _prepositions(self, role: Unit) -> dict[str, float]:
        labels, known = self.message.labels, self.usage.grammar.rolesets.get(self.roleset)
        attributes = role_attributes(self.roleset, known, labels[role], labels.values())
        is_noun = word_of(role, "kind") == "np"
        return self.usage.prepositions(attributes | (noun_attributes(role) if is_noun else {}))

    def _markers(
        self, role: Unit, word_class: str, place: Place, likely: Mapping[str, float]
    ) -> list[tuple[str, float]]:
        if place.syn_class == word_of(role, "kind"):
            return [(role.marker or word_of(role, "own-marker"), 1.0)]
        if place.syn_class not in ("pp", "sbar"):
            return [("", 1.0)]
        if given := word_of(role, "marked-by"):
            return [(given, 1.0)]
        label, suited = self.message.labels[role], role.values("suits")
        taken = {str(marker): 0.4**rank for rank, marker in enumerate(role.values("takes"))}
        shares = taken or self.usage.markers(self.roleset, word_class, label, place.syn_class)
        if likely and place.syn_class == "pp":
            shares = blended(likely, shares, taken if taken and label in CORE else likely)
        shares = {marker: share * SUITED ** (marker in suited) for marker, share in shares.items()}
        best = nlargest(MARKERS, shares, lambda marker: shares[marker])
        # Doubt about which preposition is no reason to have none, so the best one costs nothing.
        odds = [(marker, shares[marker] / shares[best[0]]) for marker in best]
        # A sentence's role gets about its likeliest preposition, or stays as it was.
        return [each for each in odds if each[1] >= NEAR or not word_of(role, "had")]

    def _fill(self, options: Sequence[Option]) -> list[Application] | None:
        self.message.restore(self._saved)
        applied = [each for option in options for each in self._apply(option.slot, option.role)]
        if len(applied) < len(options):
            return None
        for option in options:
            option.role.features |= {"marked-by": (option.marker,)} if option.marker else {}
        applied += self.sets.apply(self.sets.before_voices, self.message)
        blocked = units_of(self.predicate, "blocked")
        self._blocked += blocked
        return None if blocked else applied

    def _voices(self, options: tuple[Option, ...]) -> Iterator[Plan]:
        base = self.word.score + _likelihood(options)
        for voice in self.sets.voices:
            for bindings in match(voice.parts, self.predicate, self.usage.grammar):
                if changes := merge(voice.parts, bindings):
                    score, constellation = self._constellation()
                    paid = cost(self.predicate)
                    undo(changes)
                    yield Plan(base + score - paid, paid, options, (voice, bindings), constellation)

    def _constellation(self) -> tuple[float, Construction | None]:
        """The best of those that match the roles as they now stand, and what the shape scores."""
        usage, predicate = self.usage, self.predicate
        subjects, voice = units_of(predicate, "surface-subject"), word_of(predicate, "voice")
        leaves = [(RIGHT, (PREDICATE, word_of(predicate, "word-class"), ""))]
        for role, label in self.message.labels.items():
            if label in CORE:
                leaf = label, word_of(role, "realised"), word_of(role, "marked-by")
                leaves.append((LEFT if role in subjects else RIGHT, leaf))
        score = math.log(usage.productivity(voice, leaves)) / 2
        rivals = [
            (math.log1p(usage.link(self.roleset, c)) / 2 + c.weight, c)
            for c in usage.constellations(voice, leaves)
        ]
        for bonus, rival in sorted(rivals, key=lambda rival: -rival[0]):
            for application in self._apply(rival):
                roles = self.message.labels
                clash = any({*r.values("follows")} & {*r.values("stands-before")} for r in roles)
                undo(application.changes)
                if not clash:
                    return score + bonus, rival
        return score, None


class Sets:
    """A grammar's formulation sets, by where they stand to the choices of the search."""

    def __init__(self, stages: Stages) -> None:
        self._stages, sets = stages, stages.grammar.sets
        names = [name for name, each in sets.items() if each.formulation or name == SEARCHED]
        names = [name for name in names if name != ORIGIN]
        if VOICES not in names or SEARCHED not in names[: names.index(VOICES)]:
            raise CxgError(
                f"formulation needs the set {VOICES}, after {SEARCHED}, and this grammar lacks it:"
                " give it a patch with the line `include english`"
            )
        slots, voices = names.index(SEARCHED), names.index(VOICES)
        self.before_slots, self.before_voices = names[:slots], names[slots + 1 : voices]
        self.voices, self.after_voices = stages.grammar.members(VOICES), names[voices + 1 :]

    def apply(self, names: Sequence[str], message: Message) -> list[Application]:
        """Apply these sets in turn."""
        return [
            each for name in names for each in self._stages.apply(name, message.structure.units)
        ]


def cost(predicate: Unit) -> float:
    """The sum of terms such as `cost+=passive(2.5)` that constructions have merged."""
    try:
        return sum([float(term[-1]) for term in predicate.values("cost")])
    except (TypeError, ValueError):
        raise CxgError("a cost is a reason and a number, as in cost+=passive(2.5)") from None


def _likelihood(options: Sequence[Option]) -> float:
    return sum([math.log(option.share) for option in options])


def _factor(construction: Construction) -> float:
    return math.exp(min(max(construction.weight, -30), 30))
