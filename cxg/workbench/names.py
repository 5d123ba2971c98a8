"""From what a user types, such as "gave", `give.1` or `give(v)-cxn`, to a name in the grammar."""

from cxg.fcg.constructions import Kind
from cxg.grammar.grammar import Grammar
from cxg.workbench.spelling import lemmas_of, padded

WORD_CLASSES = ("v", "n", "adj")


def bare(text: str) -> str:
    """A name without the ending that a drawn construction has."""
    text = text.strip()
    return text[:-4] if text.lower().endswith("-cxn") else text


def readings(grammar: Grammar, text: str) -> list[str]:
    """The constructions that the text may name: as it stands, and then as an inflected form."""
    typed = bare(text)
    stem = "_".join(typed.lower().split())
    inventory = grammar.inventory

    def entries(word: str) -> list[str]:
        names = [name for name in (word, padded(word)) if name in inventory]
        # A bare word is only ever a lemma: "v" is not the structure v(v), which has no roles.
        words = [name for each in WORD_CLASSES if (name := f"{word}({each})") in inventory]
        return names + [name for name in words if inventory[name].kind is Kind.LEXICAL]

    inflected = [name for lemma in lemmas_of(stem) for name in entries(lemma)]
    inflected.sort(key=lambda name: -inventory[name].frequency)
    return list(dict.fromkeys([*[typed] * (typed in inventory), *entries(stem), *inflected]))


def meant(grammar: Grammar, text: str) -> str:
    """The likeliest reading, or else the text itself, which may be a short name or a pattern."""
    typed = bare(text)
    return typed if typed in grammar.inventory else [*readings(grammar, text), typed][0]


def see_also(grammar: Grammar, text: str) -> list[str]:
    """The other readings, as see(v) is for "saw". A name given in full has none."""
    return [] if bare(text) in grammar.inventory else readings(grammar, text)[1:]
