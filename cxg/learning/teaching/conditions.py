"""Writing conditions that single out a word, a phrase, or the way from one to the other."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

from cxg.english.words import lemma
from cxg.fcg.notation import write_value
from cxg.fcg.parts import Choice
from cxg.fcg.units import Unit
from cxg.learning.teaching.scene import FUNCTIONS

# What a step costs. A function holds in any tense or voice, and a step in the tree may not.
_COSTS = {
    **dict.fromkeys(FUNCTIONS, 2),
    **dict.fromkeys(("first", "last", "previous", "next", "parent", "head"), 5),
    **dict.fromkeys(("child", "before", "after"), 6),
    "particle": 3,
}
_OTHER_FEATURE = 3
_CASES = (("i", "me"), ("he", "him"), ("she", "her"), ("we", "us"), ("they", "them"))
_INFLECTED = {"v": ("VBD",), "n": ("NNS",), "adj": ()}
_WIDTHS = (1, 2, 4, 8, 16)


def value(*words: str) -> str:
    """A value that allows any of these words."""
    return write_value(Choice(words))


def the_word(word: Unit) -> str:
    """The conditions for any form of a word, in its class."""
    is_base = _is_base(word.lemma, _INFLECTED.get(word.syn_class, ("VBD", "NNS")))
    named = f"lemma={value(word.lemma)}" if is_base else f"word={value(word.word)}"
    return f"?word {named} class={value(word.syn_class)}"


def headwords(unit: Unit) -> tuple[str, ...]:
    """A phrase's head word or, for a pronoun, the forms that it has in either voice."""
    head = unit.content.lemma
    return next((forms for forms in _CASES if head in forms), (head,))


def the_head(unit: Unit) -> str:
    """The conditions for any phrase with this one's marker and head word."""
    words, marker = headwords(unit), f"marker={value(unit.marker)} " * bool(unit.marker)
    if all(_is_base(word, ("VBD", "NNS")) for word in words):
        return f"{marker}headword={value(*words)}"
    return f"{marker}content.word={value(*dict.fromkeys([*words, unit.content.word]))}"


def described(unit: Unit) -> str:
    """What `the_head` asks for, in words."""
    head = unit.content.word
    return f"'{unit.marker} ... {head}'" if unit.marker not in ("", head) else f"'{head}'"


def surroundings(word: Unit) -> Iterator[tuple[list[str], str]]:
    """Conditions on ever more of the words round `?word`, each with those words."""
    said = None
    for width in _WIDTHS:
        lines, words = [], [word.word]
        for side in ("before", "after"):
            unit, variable = word, "?word"
            for distance in range(1, width + 1):
                if not (beside := unit.values(f"word-{side}")):
                    lines.append(f"{variable} word-{side}!=*")
                    break
                unit, inner, variable = beside[0], variable, f"?{side}-{distance}"
                lines.append(f"{inner} word-{side}={variable} {variable} word={value(unit.word)}")
                words.insert(len(words) * (side == "after"), unit.word)
        if lines != said:
            yield (said := lines), " ".join(words)
    yield [*lines, f"?word word={value(word.word)}"], " ".join(words)


def way(word: Unit, start: int, end: int, forking: bool = True) -> tuple[str, Unit] | None:
    """The cheapest path of features from a word to a unit with this span, and that unit."""
    order, seen = count(), set[Unit]()
    queue: list[tuple[int, int, Unit, tuple[str, ...]]] = [(0, next(order), word, ())]
    while queue:
        cost, _, unit, path = heappop(queue)
        if unit in seen:
            continue
        if (unit.start, unit.end) == (start, end):
            return ".".join(path), unit
        seen.add(unit)
        for name in {**_COSTS, **unit.features}:
            values = unit.values(name)
            for other in values if forking or len(values) == 1 else ():
                if isinstance(other, Unit) and other not in seen:
                    further = cost + _COSTS.get(name, _OTHER_FEATURE)
                    heappush(queue, (further, next(order), other, (*path, name)))
    return None


def _is_base(word: str, tags: tuple[str, ...]) -> bool:
    """A patch is refused if it asks for a lemma that looks inflected."""
    return all(lemma(word, tag) == word for tag in tags)
