"""Rendering: from the units that constructions have made, to a sentence with its tree and frame.

A unit with `parts` is a phrase of its `category`. One with `say` is that word, inflected for its
`form` unless it is `spelled`. Any other is written as it was given.
"""

from itertools import accumulate

from cxg.english.inflection import inflect
from cxg.errors import CxgError
from cxg.fcg.units import Unit
from cxg.formulation.planning import InTheWay
from cxg.formulation.structure import Message, Phrases, Token, units_of, word_of
from cxg.frames import Frame, Role
from cxg.sentence import Phrase, Sentence, Span, Tree

_STOPS = (".", "!", "?", "…")
_ENDINGS = {".": (*_STOPS, *[stop + "”" for stop in _STOPS]), ",": (",",)}  # that need no such mark


def render(message: Message, phrases: Phrases) -> tuple[Sentence, list[Frame]]:
    """The sentence that the predicate's `sentence` stands for, its frame, and any copula's."""
    page = _Page(message, phrases)
    for unit in units_of(message.predicate, "sentence"):
        page.write(unit)
    if not (page.spans.get(message.predicate)):
        raise CxgError("no construction of the formulation sets put the predicate in a sentence")
    sentence = page.sentence(not message.meaning.fills)

    def span(unit: Unit) -> Span | None:
        place = page.spans.get(next(iter(units_of(unit, "said-as")), unit))
        return sentence.span(*place) if place else None

    roles = []
    for unit, label in message.labels.items():
        if word_of(unit, "kept"):
            continue
        if said := span(unit):
            roles.append(Role(label, said))
        elif not word_of(unit, "silent"):
            raise InTheWay(label, "no construction gives it a place in the clause")
    start, end = page.spans[message.predicate] or (0, 0)
    for part in sorted(filter(None, map(span, units_of(message.predicate, "v"))), key=_start):
        if part.start == end:
            end = part.end
        else:
            roles.append(Role("C-V", part))
    roles.sort(key=_start)
    frames = [Frame(message.meaning.roleset, sentence.span(start, end), tuple(roles))]
    for copula in units_of(message.predicate, "copula"):
        frames += [Frame(word_of(copula, "sense"), said, ()) for said in [span(copula)] if said]
    return sentence, frames


class _Page:
    def __init__(self, message: Message, phrases: Phrases) -> None:
        self._given, self._parsed = dict(message.tokens), phrases
        self.tokens: list[Token] = []
        self.tags: list[str] = []
        self.phrases: list[Phrase | None] = []
        self.spans: dict[Unit, tuple[int, int] | None] = {}

    def write(self, unit: Unit) -> None:
        if unit in self.spans:
            raise CxgError("the formulation sets put one unit in two places of the sentence")
        if word_of(unit, "silent"):
            return
        self.spans[unit], start, place = None, len(self.tokens), len(self.phrases)
        self.phrases.append(None)
        parts = units_of(unit, "parts") or unit.children
        if fixed := word_of(unit, "fixed"):
            phrase, tokens = self._parsed.unit(fixed, "an idiom")
            self._given |= tokens
            parts = phrase.children or [phrase]
        for part in parts:
            self.write(part)
        if not parts:
            self._word(unit)
        if (end := len(self.tokens)) > start:
            self.spans[unit] = start, end
            if label := word_of(unit, "category").upper() or (unit.label if parts else ""):
                self.phrases[place] = Phrase(label, start, end)

    def sentence(self, stands_alone: bool) -> Sentence:
        words = [token.text for token in self.tokens]
        if stands_alone and words[0].islower():  # but not "iPhones"
            words[0] = words[0][0].upper() + words[0][1:]
        gaps = [" " * (place > 0 and not token.tight) for place, token in enumerate(self.tokens)]
        pieces = [gap + word for gap, word in zip(gaps, words, strict=True)]
        ends = accumulate(map(len, pieces))
        offsets = [end - len(word) for end, word in zip(ends, words, strict=True)]
        tree = Tree(tuple(self.tags), tuple(filter(None, self.phrases)))
        return Sentence("1", "".join(pieces), tuple(words), tuple(offsets), tree)

    def _word(self, unit: Unit) -> None:
        tag = word_of(unit, "form").upper() or unit.label
        text, tight = self._given.get(unit) or (inflect(word_of(unit, "say"), tag), False)
        text, tight = word_of(unit, "spelled") or text, tight or bool(word_of(unit, "tight"))
        if word_of(unit, "capital") == "yes":
            text = text.capitalize()
        elif word_of(unit, "capital") == "no" and text[1:] == text[1:].lower():
            text = text.lower()
        ending = "".join([token.text for token in self.tokens[-2:]])
        is_repeated = text in _ENDINGS and ending.endswith(_ENDINGS[text])
        if text and not (is_repeated and unit not in self._given):
            self.tokens.append(Token(text, tight))
            self.tags.append(tag)


def _start(span: Span | Role) -> int:
    return span.start
