"""Writing conditions that single out a word, a phrase, or the way from one to the other."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, product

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
_WIDTHS = (0, 1, 2, 4, 8, 16)
_FOLLOWING = 4


def value(*words: str) -> str:
    """A value that allows any of these words."""
    return write_value(Choice(words))


def the_word(word: Unit, variable: str = "?word") -> str:
    """The conditions for any form of a word, in its class."""
    return f"{variable} {any_form(word)} class={value(word.syn_class)}"


def any_form(word: Unit) -> str:
    """The condition for a word, however it is inflected."""
    is_base = _is_base(word.lemma, _INFLECTED.get(word.syn_class, ("VBD", "NNS")))
    return f"lemma={value(word.lemma)}" if is_base else f"word={value(word.word)}"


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


def surroundings(word: Unit, least: int = 0) -> Iterator[tuple[list[str], str]]:
    """Conditions on ever more of the words round `?word`, from `least` before it, with those words.

    After a verb they reach a word with content. That alone is tried first: it holds in any tense.
    """
    reach, unit = 0, word
    while word.syn_class == "v" and reach < _FOLLOWING and (after := unit.values("word-after")):
        reach, unit = reach + 1, after[0]
        if unit.syn_class in (*_INFLECTED, "name", "punct"):
            break
    said, first = None, max(least, int(not reach or unit.syn_class == "punct"))
    for width in _WIDTHS[first:]:
        lines, words = _beside(word, width, max(width, reach), exactly=False)
        if lines != said:
            yield (said := lines), words
    lines, words = _beside(word, width, width, exactly=True)
    yield [*lines, f"?word word={value(word.word)}"], words


def _beside(word: Unit, before: int, after: int, exactly: bool) -> tuple[list[str], str]:
    lines, words = [], [word.word]
    for side, width in (("before", before), ("after", after)):
        unit, variable = word, "?word"
        for distance in range(1, width + 1):
            if not (beside := unit.values(f"word-{side}")):
                lines.append(f"{variable} word-{side}!=*")
                break
            unit, inner, variable = beside[0], variable, f"?{side}-{distance}"
            is_free = unit.syn_class == "v" and not exactly
            named = any_form(unit) if is_free else f"word={value(unit.word)}"
            lines.append(f"{inner} word-{side}={variable} {variable} {named}")
            words.insert(len(words) * (side == "after"), unit.word)
    return lines, " ".join(words)


def governed(noun: Unit) -> tuple[list[str], str] | None:
    """Conditions for a noun with this function for this verb, in any tense, and those in words."""
    holder, path = noun, list[str]()
    while holder.parent and len(path) < _FOLLOWING:
        holder, path = holder.parent, [*path, "parent"]
        for verb, function in product(holder.words, FUNCTIONS):
            phrases = [unit for unit in verb.features.get(function, ()) if unit.content is noun]
            if verb.syn_class == "v" and phrases:
                marker = f" marker={value(phrases[0].marker)}" * bool(phrases[0].marker)
                lines = [f"?word {'.'.join(path)}.leaf=?verb", the_word(verb, "?verb")]
                lines.append(f"?verb {function}=?phrase ?phrase content=?word{marker}")
                return lines, f"the {function} of '{verb.lemma}'"
    return None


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
