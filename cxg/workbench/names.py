"""From what a user types, such as "gave", `give.1` or `give(v)-cxn`, to a name in the grammar."""

import re

from cxg.constructions.construction import Construction, Kind
from cxg.constructions.forms import PROPOSED
from cxg.grammar.grammar import Grammar
from cxg.heuristics.hints import stand_in
from cxg.workbench.naming import is_named
from cxg.workbench.spelling import lemmas_of, padded

WORD_CLASSES = ("v", "n", "adj")

_STAND_IN = re.compile(
    rf"(?:([\w-]{{1,20}})\(\*\)\+v\(\*\)|v\(\*\)\+([\w-]{{1,20}})\(\*\))@{PROPOSED}\[_,_\]"
)


def bare(text: str) -> str:
    """A name without the ending that a drawn construction has."""
    text = text.strip()
    return text[:-4] if text.lower().endswith("-cxn") else text


def known(grammar: Grammar, name: str) -> Construction | None:
    """The construction of just this name, which may be a stand-in for a proposed role."""
    if found := _STAND_IN.fullmatch(name):
        made = stand_in((found[1] or found[2]).upper(), bool(found[1]))
        return grammar.inventory.get(name, made)
    return grammar.inventory.get(name)


def readings(grammar: Grammar, text: str) -> list[str]:
    """The constructions that the text may name: as it stands, and then as an inflected form."""
    typed = bare(text)
    stem = "_".join(typed.lower().split())
    inventory = grammar.inventory

    def is_auxiliary(name: str) -> bool:
        return bool(inventory[name].written) and not is_named(inventory[name])

    def entries(word: str) -> list[str]:
        names = [name for name in (word, padded(word)) if name in inventory]
        # A bare word is only ever a lemma: "v" is not the structure v(v), which has no roles.
        classes = grammar.trees.word_classes if grammar.trees.are_dependencies else WORD_CLASSES
        words = [name for each in classes if (name := f"{word}({each})") in inventory]
        # Nor is a word the clause construction that is called after it, as "subject" is.
        return sorted(
            names + [name for name in words if inventory[name].kind is Kind.LEXICAL],
            key=is_auxiliary,
        )

    inflected = [name for lemma in lemmas_of(stem) for name in entries(lemma)]
    inflected.sort(key=lambda name: -inventory[name].frequency)
    hyphenated = [name for name in [stem.replace("_", "-")] if name in inventory]
    exact = [typed] * (typed in inventory and not is_auxiliary(typed))
    if grammar.trees.are_dependencies and (sense := grammar.spellings.get(stem, "")) in inventory:
        exact.append(sense)  # a FrameNet's frames have capitals
    return list(dict.fromkeys([*exact, *entries(stem), *hyphenated, *inflected]))


def meant(grammar: Grammar, text: str) -> str:
    """The likeliest reading, or else the text itself, which may be a short name or a pattern."""
    return [*readings(grammar, text), bare(text)][0]


def see_also(grammar: Grammar, text: str) -> list[str]:
    """The other readings, as see(v) is for "saw". A name given in full has none."""
    return [] if "(" in text and bare(text) in grammar.inventory else readings(grammar, text)[1:]
