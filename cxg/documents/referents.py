"""Giving each mention of a sentence its entity.

Names go first, since they need only each other. Then the rest go from left to right:

    what a construction joined     an apposition, a reflexive
    a definite noun                the last entity that the same noun was used for
    "the company"                  a named firm, which the ranker chooses as it would for "it"
    he, she, it, they              the ranker's choice, if it is sure enough
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cxg.documents.memory import ANTECEDENTS, OTHERS, Antecedent, Entity, Memory, keep_last
from cxg.documents.names import Name, likeness, usual_gender
from cxg.documents.notes import Note
from cxg.documents.pronouns import Judge, ranked, winner
from cxg.documents.ranker import AGREEMENTS
from cxg.english.vocabulary import is_word
from cxg.frames import Record
from cxg.sentence import Span

DOUBTED = 0.3  # if its candidates have more, an unresolved pronoun is no new entity
SURE = 0.9  # a guess of type or gender above this keeps two like names apart
RIVALS_SHOWN = 3

_UNCHOSEN = ("time", "amount")  # types that no pronoun is taken to mean


class Setting(NamedTuple):
    """Where a sentence stands."""

    start: int  # the character of the text
    quoted: Sequence[bool]  # whether each mention is in a quotation
    voices: Sequence[Span]  # who speaks in this sentence
    speaking: Collection[int]  # the referents that spoke earlier in the passage


class Referents:
    """The entities of one sentence's mentions, and for each the reason."""

    def __init__(
        self, notes: Sequence[Note], setting: Setting, memory: Memory, judge: Judge
    ) -> None:
        """The sentence is the memory's next."""
        self.notes, self.entities, self.reasons = notes, dict[int, Entity](), dict[int, Record]()
        self._setting, self._memory, self._judge = setting, memory, judge
        self._before = list(memory.antecedents)
        self._own: dict[int, Antecedent] = {}
        absorbed = self._join_names()  # the places of mentions that were only parts of names
        places = [place for place in range(len(notes)) if place not in absorbed]
        for place in places:
            if name := notes[place].name:
                self._settle(place, *self._by_name(place, name))
        for place in places:
            if place not in self.entities and not self.awaits_speaker(place):
                self._settle(place, *self._find(place))
        memory.antecedents += [self._own[place] for place in sorted(self._own)]
        del memory.antecedents[:-ANTECEDENTS]

    def awaits_speaker(self, place: int) -> bool:
        """Whether a mention is "I", "we" or "you", whose entity depends on who speaks."""
        return self.notes[place].features.get("person") in ("first", "second")

    def entity_at(self, phrase: Span) -> Entity | None:
        """The entity of the widest mention within a phrase."""
        widths = {
            place: note.span.end - note.span.start
            for place, note in enumerate(self.notes)
            if phrase.start <= note.head.start < phrase.end and place in self.entities
        }
        return self.entities[max(widths, key=lambda place: widths[place])] if widths else None

    def speakers(self) -> list[int]:
        """The referents of those who speak, as far as they are known."""
        return [each.referent for each in map(self.entity_at, self._setting.voices) if each]

    def _join_names(self) -> set[int]:
        """Make one name of "Marks and Spencer", unless each part seems to stand alone."""
        absorbed: set[int] = set()
        for note in self.notes:
            if (joined := note.features.get("one-name")) and len(note.members) == 2:
                parts = [self.notes[place] for place in note.members]
                if joined == "yes" or self._seem_one(parts):
                    absorbed.update(note.members)
                    note.name = Name(note.label, tuple(note.label.lower().split()), whole=True)
                    note.members, note.features = (), note.features | _FIRM
        return absorbed

    def _seem_one(self, parts: Sequence[Note]) -> bool:
        """Firms are named so after their founders, and not after places or other firms."""
        words = {part.head.text.lower() for part in parts}
        names = (entity.name for entity in self._memory.named.values())
        people, firms, places, *_ = zip(*(part.guess.types for part in parts), strict=True)
        return (
            (len(words) == 1 or any(map(is_word, words)))
            and (len(words) == 1 or people[0] < 0.7)
            and max(firms) < 0.85
            and max(places) < 0.5
            and not any(
                name and not name.whole and words.intersection(name.words) for name in names
            )
        )

    def _by_name(self, place: int, name: Name) -> tuple[Entity | None, Record]:
        note, excluded = self.notes[place], self._excluded(place)
        fitting: list[tuple[Entity, str]] = []
        words, is_short = set(name.words), name.text.isupper()
        for entity in self._memory.named.values():
            if not entity.name or (words.isdisjoint(entity.name.words) and not is_short):
                continue
            how = likeness(name, entity.name, note.features.get("entity-type") or entity.type)
            if how and entity.referent not in excluded and not _differ(note, entity, how):
                fitting.append((entity, how))
        same = [pair for pair in fitting if pair[0].label == name.text][-1:]
        close = [(e, how) for e, how in fitting if how == "same name" and e.type != "person"]
        match same or close or fitting:
            case []:
                return None, {}
            case [(entity, how)]:
                return entity, {"rule": how, "of": entity.label}
            case several:
                rivals = [entity.label for entity, _ in several[-RIVALS_SHOWN:]]
                return None, {"rule": "several names fit", "rivals": rivals}

    def _find(self, place: int) -> tuple[Entity | None, Record]:
        note, memory = self.notes[place], self._memory
        if note.same_as is not None and note.same_as in self.entities:
            return self.entities[note.same_as], {"construction": note.construction}
        if note.features.get("person") == "third":
            return self._by_ranker(place, note.features.get("gender", "plural"), False)
        if note.kind == "noun" and note.span == note.head and (word := note.head.text).istitle():
            # A capital that opens a sentence hides a name from the parser: "Apple must sell".
            firm, reason = self._by_name(place, Name(word, (word.lower(),)))
            if firm and firm.type == "organization":
                return firm, reason
        if "definite" not in note.features:
            return None, {}
        referent, modifiers = memory.nouns.get(_noun(note), (None, ()))
        entity = memory.entity(referent)
        if "stands-for" in note.features and not (entity and not entity.name):
            return self._by_ranker(place, "neuter", True)
        is_bare = note.span.end == note.head.end and {*note.modifiers} <= {*modifiers}
        if entity and is_bare and referent not in self._excluded(place):
            return entity, {"rule": "same noun"}
        return None, {}

    def _by_ranker(self, place: int, agreement: str, is_firm: bool) -> tuple[Entity | None, Record]:
        own = [each for at, each in sorted(self._own.items()) if at < place or _leads(each)]
        others = (self._before + own)[-ANTECEDENTS:]
        asked = self._antecedent(place, 0)
        if is_firm:
            others = [
                each._replace(guess=each.guess._replace(agreements=(0.0, 0.0, 1.0, 0.0)))
                for each in others
                if each.head < asked.head and _is_firm(self._memory.entity(each.referent))
            ]
        excluded = self._excluded(place)
        if asked.quoted and not is_firm:  # a speaker would have said "I"
            excluded |= {*self._setting.speaking, *self.speakers()}
        found = ranked(asked, agreement, others, excluded, self._memory, self._judge)
        if is_firm and (total := sum(chance for _, chance in found)):  # it surely goes back
            found = [(entity, chance / total) for entity, chance in found]
        shown = [[entity.label, round(chance, 2)] for entity, chance in found[:RIVALS_SHOWN]]
        if (best := winner(found)) and is_firm:
            best.settled = "organization"
        return best, {"candidates": shown}

    def _excluded(self, place: int) -> set[int]:
        others = self.notes[place].other_than
        places = [*others, *(same for at in others if (same := self.notes[at].same_as) is not None)]
        return {self.entities[at].referent for at in places if at in self.entities}

    def _settle(self, place: int, entity: Entity | None, reason: Record) -> None:
        note, memory, features = self.notes[place], self._memory, self.notes[place].features
        entity = self.entities[place] = entity or memory.new()
        self.reasons[place] = reason
        entity.mentions += 1
        entity.agreement = entity.agreement or features.get("gender")
        if note.name and (not entity.name or note.name.fullness > entity.name.fullness):
            entity.name, entity.label = note.name, note.name.text
            entity.usual_gender = _usual_gender(note, note.name)
        if note.kind == "pronoun":
            is_personal = features.get("gender") in AGREEMENTS[:2]
            entity.settled = entity.settled or ("person" if is_personal else None)
        else:
            entity.label = entity.label or note.label
            entity.settled = entity.settled or features.get("entity-type")
            entity.institution |= "institution" in features
        if note.kind != "pronoun" or not entity.label:
            pairs = zip(entity.guessed, note.guess.types, strict=True)
            entity.guessed = tuple([known + new for known, new in pairs])
        if members := [self.entities[at] for at in note.members if at in self.entities]:
            entity.members = tuple([member.referent for member in members])
            entity.settled = members[0].type if len({each.type for each in members}) == 1 else None
        memory.keep(entity)
        if note.kind == "noun" and features.get("function") != "predicative":
            keep_last(memory.nouns, _noun(note), (entity.referent, note.modifiers), OTHERS)
        for noun in note.described_as + (note.lemma,) * (
            note.name is not None and entity.institution
        ):
            keep_last(memory.nouns, noun, (entity.referent, ()), OTHERS)
        # A pronoun that was left in doubt must not draw later ones away from its candidates.
        doubted = not entity.label and sum(p for _, p in reason.get("candidates", ())) > DOUBTED
        is_empty = doubted or (note.kind == "pronoun" and features.get("person") != "third")
        if not (is_empty or features.get("function") == "predicative" or entity.type in _UNCHOSEN):
            self._own[place] = self._antecedent(place, entity.referent)

    def _antecedent(self, place: int, referent: int) -> Antecedent:
        note, at = self.notes[place], self._setting.start
        span, features = note.span, note.features
        is_nested = any(
            other.span.start <= span.start and span.end <= other.span.end and other.span != span
            for other in self.notes
        )
        return Antecedent(
            referent=referent,
            sentence=self._memory.sentences,
            start=at + span.start_char,
            end=at + span.end_char,
            head=at + note.head.start_char,
            kind=note.kind,
            function=features.get("function"),
            plural=features.get("number") == "plural",
            quoted=self._setting.quoted[place],
            nested=is_nested,
            guess=note.guess,
        )


_FIRM = {"entity-type": "organization", "number": "singular"}


def _differ(note: Note, entity: Entity, how: str) -> bool:
    """Whether a name is of another type or gender than an entity with a like name."""
    settled, gender = note.features.get("entity-type"), note.features.get("gender")
    if settled and entity.settled and settled != entity.settled:
        return True
    if gender and not entity.suits(gender):
        return True
    if how in ("same name", "initials"):
        return False
    if settled and not entity.settled:
        return settled != entity.type and max(entity.guessed) > SURE * sum(entity.guessed)
    return not settled and entity.type == "person" and note.guess.types[0] < 1 - SURE


def _is_firm(entity: Entity | None) -> bool:
    if not (entity and entity.name) or entity.institution:
        return False
    may_be = not entity.settled and entity.guessed[1] > (1 - SURE) * sum(entity.guessed)
    return entity.type == "organization" or (
        may_be and len(entity.name.words) == 1 and entity.type != "place"
    )


def _leads(later: Antecedent) -> bool:
    """Whether a pronoun may look ahead to it, as in "In her speech, Lopez said"."""
    return later.function == "subject"


def _noun(note: Note) -> str:
    return note.lemma + " plural" * ("number" in note.features)


def _usual_gender(note: Note, name: Name) -> str | None:
    """A name of one word may be a surname, so there the ranker's guess must agree."""
    if note.features.get("entity-type", "person") != "person" or note.guess.types[0] < 1 - SURE:
        return None
    male, female, *_ = note.guess.agreements
    gender, guessed = usual_gender(name), "male" if male > female else "female"
    return gender if len(name.words) > 1 or gender == guessed else None
