"""What a sentence's constructions found for the reading of its text, as plain values.

The chief executive, Maria Lopez, thanked her on Friday.

0  The chief executive   noun, definite, same as 1
1  Maria Lopez           name
2  her                   pronoun, female, other than 0
   Friday                a weekday, looking back
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from cxg.documents.dates import Expression, expressions
from cxg.documents.names import Name, name_at
from cxg.documents.ranker import AGREEMENTS, PLAIN, Guess, load_ranker, ranker_for
from cxg.english.reading import read_span
from cxg.fcg.stages import Stages
from cxg.fcg.units import InitialStructure, Unit, Value
from cxg.frames import FrameSet
from cxg.grammar import storage
from cxg.parser.heads import Floats
from cxg.sentence import Sentence, Span

LONGEST_LABEL = 8  # tokens: a longer noun phrase is called by its core

_WORDED = frozenset(
    [
        *("mention-kind", "entity-type", "gender", "number", "person", "definite", "function"),
        *("stands-for", "one-name", "institution"),
    ]
)
_MARKS = (
    *(("mention-kind", kind) for kind in ("name", "noun", "pronoun")),
    *(("entity-type", name) for name in ("person", "organization", "place", "amount")),
    *(("function", name) for name in ("subject", "object", "possessor", "predicative")),
    *(("gender", name) for name in AGREEMENTS[:3]),
    *(("number", "plural"), ("definite", "yes")),
)
_COLUMNS = {feature: column for column, feature in enumerate(_MARKS)}
MARKS = len(_COLUMNS) + 5  # the first columns of a mention's row, which need no vectors

Structures = Sequence[Sequence[InitialStructure]]  # of each sentence


@dataclass(slots=True)
class Note:
    """A mention whose referent is still open. Other mentions are places in the sentence's list."""

    span: Span
    head: Span
    kind: str
    label: str  # what its entity is called, if this is the first mention
    lemma: str
    modifiers: tuple[str, ...]  # the words of a noun's own phrase, without determiners
    name: Name | None
    features: dict[str, str]  # those that constructions gave it, and that are words
    same_as: int | None
    other_than: tuple[int, ...]
    members: tuple[int, ...]
    described_as: tuple[str, ...]
    construction: str | None  # the one that gave `same_as`
    guess: Guess = Guess()  # noqa: RUF009


class Voice(NamedTuple):
    """Someone who speaks, and the word that says so."""

    cue: Span
    source: Span


class Notes(NamedTuple):
    """All that the reading of a text needs of one sentence."""

    mentions: Sequence[Note] = ()
    dates: Sequence[Expression] = ()
    voices: Sequence[Voice] = ()
    ranker: str = ""
    traced: bool = False


class Noter:
    """Applies a grammar's sets for documents, or the bundled ones if they suit, for notes."""

    def __init__(self, stages: Stages, traced: bool = False) -> None:
        trees = getattr(stages.grammar, "trees", None)
        is_english = not trees or trees.are_english_phrases
        has_own = any(each.documents for each in stages.grammar.sets.values())
        self._stages = stages if has_own or not is_english else _bundled()
        self._sets = [name for name, each in self._stages.grammar.sets.items() if each.documents]
        self._traced = traced

    def __call__(self, framesets: Sequence[FrameSet], structures: Structures) -> list[FrameSet]:
        """Each frameset with the notes on its structures."""
        notes = self.notes([each.sentence for each in framesets], structures)
        for each, own in zip(notes, structures, strict=True):
            if each.mentions:
                ranker = load_ranker(each.ranker)
                rows = described(each.mentions, own, ranker.name != PLAIN)
                for note, guess in zip(each.mentions, ranker.guesses(rows), strict=True):
                    note.guess = guess
        return [replace(frameset, _notes=n) for frameset, n in zip(framesets, notes, strict=True)]

    def notes(self, sentences: Sequence[Sentence], structures: Structures) -> list[Notes]:
        """The notes, still without guesses. Each set takes all structures, to stay in the cache."""
        joined_by = {
            unit: construction.name
            for name in self._sets
            for own in structures
            for structure in own
            for construction, _, changes in self._stages.apply(name, structure.units, _joins)
            for unit, feature, _, _ in changes
            if _joins(feature)
        }
        pairs = zip(sentences, structures, strict=True)
        return [self._read_off(sentence, own, joined_by) for sentence, own in pairs]

    def _read_off(
        self, sentence: Sentence, structures: Sequence[InitialStructure], joined_by: dict[Unit, str]
    ) -> Notes:
        if not structures or sentence.is_skeleton:
            return Notes()
        mentions, dates, voices = list[Note](), list[Expression](), list[Voice]()
        for structure in structures:
            units = [word for word in structure.words if "mention-kind" in word.features]
            if groups := [phrase for phrase in structure.phrases if "member" in phrase.features]:
                units = sorted(units + groups, key=lambda unit: (unit.end, -unit.start))
            places = {unit: place for place, unit in enumerate(units, len(mentions))}
            mentions += [_note(sentence, structure, u, places, joined_by.get(u)) for u in units]
            dates += expressions(sentence, structure)
            voices += _voices(sentence, structure)
        return Notes(mentions, dates, voices, ranker_for(structures[0].vectors).name, self._traced)


def _note(
    sentence: Sentence,
    structure: InitialStructure,
    unit: Unit,
    places: dict[Unit, int],
    construction: str | None,
) -> Note:
    given = unit.features
    features = {name: given[name][0] for name in _WORDED.intersection(given)}

    def others(feature: str) -> tuple[int, ...]:
        found = given.get(feature)
        return tuple([places[u] for u in found if u in places and u is not unit]) if found else ()

    phrase, last = _unit(unit, "phrase") or unit, _unit(unit, "name-end") or unit
    start, end = min(phrase.start, unit.start), max(phrase.end, last.end)
    while end > last.end and _is_trailing(structure.word_at(end - 1)):
        end -= 1
    head = sentence.span(unit.start, last.end)
    span = head if (start, end) == (head.start, head.end) else sentence.span(start, end)
    kind, name, modifiers = features.get("mention-kind"), None, list[str]()
    if kind == "name":
        name = name_at(sentence, structure, unit, last)
        label = name.text
    elif kind == "noun" and (core := unit.parent):
        modifiers = [w.lemma for w in core.words if w.end < unit.end and w.syn_class != "dt"]
        rest = structure.words[unit.end - structure.root.start : end - structure.root.start]
        has_aside = any(word.syn_class == "v" or word.word == "," for word in rest)
        is_short = end - start <= LONGEST_LABEL and not has_aside
        label = read_span(sentence, span if is_short else sentence.span(core.start, unit.end))
    else:
        label = read_span(sentence, span)
    if not kind:
        are_names = all(_word(each, "mention-kind") == "name" for each in given["member"])
        kind = "name" if are_names else "noun"
    nouns = [each.lemma for each in given.get("described-as", ()) if type(each) is Unit]
    return Note(
        *(span, head, kind, " ".join(label.split()), last.lemma, tuple(modifiers), name, features),
        next(iter(others("same-as")), None),
        *(others("other-than"), others("member"), tuple(nouns), construction),
    )


def described(
    notes: Sequence[Note], structures: Sequence[InitialStructure], with_vectors: bool
) -> Floats:
    """A row for each mention: its features, and the vectors of its head's first and last word."""
    width = structures[0].vectors.words.shape[1] if with_vectors else 0
    rows = np.zeros((len(notes), MARKS + 2 * width), np.float32)
    for row, note in zip(rows, notes, strict=True):
        for feature in _COLUMNS.keys() & note.features.items():
            row[_COLUMNS[feature]] = 1
        row[len(_COLUMNS) : MARKS] = (
            *(note.head.end - note.head.start > 1, note.span.start < note.head.start),
            *(bool(note.members), note.label.isupper(), note.same_as is not None),
        )
    if with_vectors:
        words = np.concatenate([each.vectors.words for each in structures])
        ends = [place for note in notes for place in (note.head.start, note.head.end - 1)]
        rows[:, MARKS:] = words[ends].reshape(len(notes), -1)
    return rows


def _voices(sentence: Sentence, structure: InitialStructure) -> Iterator[Voice]:
    for word in structure.words:
        if "voiced-by" in word.features and (speaker := _unit(word, "voiced-by")):
            cue = sentence.span(word.start, word.end)
            yield Voice(cue, sentence.span(speaker.start, speaker.end))


def _is_trailing(word: Unit | None) -> bool:
    return bool(word and word.syn_class in ("punct", "pos") and word.label != "-RRB-")


def _word(unit: Value, feature: str) -> Value:
    return unit.features.get(feature, (None,))[0] if type(unit) is Unit else None


def _unit(unit: Unit, feature: str) -> Unit | None:
    return value if type(value := _word(unit, feature)) is Unit else None


@cache
def _bundled() -> Stages:
    return Stages(storage.bundled_written())


def _joins(feature: str) -> bool:
    return feature == "same-as"
