"""Why a word evokes no frame, in a sentence."""

from collections.abc import Sequence

from cxg.fcg.constructions import Kind
from cxg.fcg.units import Unit
from cxg.frames import FrameSet, Record
from cxg.grammar.grammar import Grammar
from cxg.workbench.names import readings

_CLASSES = {"v": "a verb", "n": "a noun", "adj": "an adjective", "adv": "an adverb"}
_CLASSES |= {"name": "a name", "pron": "a pronoun", "punct": "punctuation"}


def why_no_frame(
    grammar: Grammar, frameset: FrameSet, word: Unit, matched: bool, analyses: Sequence[Record]
) -> str | None:
    """None if it has one. `matched` says whether a lexical construction matches the word."""
    if any(frame.predicate.start == word.start for frame in frameset):
        return None
    token = frameset.tokens[word.start]
    for frame in frameset:
        parts = [frame.predicate, *(role.span for role in frame.roles if role.label == "C-V")]
        if any(part.start <= word.start < part.end for part in parts):
            return f"“{token}” is part of the predicate that evokes {frame.roleset}."
    if analyses and (remover := analyses[0].get("removed_by")):
        return f"“{token}” evokes no frame, because the construction {remover} takes it away."
    if best := next((analysis for analysis in analyses if analysis["frame"]), None):
        return (
            f"“{token}” evokes no frame, because its best sense, {best['frame']['roleset']}, "
            f"scores {best['score']:.2f}, which does not beat evoking none."
        )
    if matched:
        return f"A lexical construction matches “{token}”, but no linked structure and sense do."
    reading = _CLASSES.get(word.syn_class, word.label)
    others = [
        name
        for name in readings(grammar, word.lemma or token)
        if grammar.inventory[name].kind is Kind.LEXICAL
    ]
    return (
        f"“{token}” evokes no frame: the tree has it as {reading}, and no lexical construction "
        f"matches {word.lemma or token}({word.syn_class})."
    ) + f" The grammar does have {', '.join(others)}." * bool(others)
