"""Overruling the parser: giving a word another class, and mending the tree round it.

    (NP (NP The old man) (NP the boats))    "man" as a verb
    (S (NP The old) (VP man (NP the boats)))

The phrases that the wrong class led to are cut at the word. All others stay as they were.
"""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from cxg.english.words import lemma, plain
from cxg.parser.parsing import Parse
from cxg.sentence import Phrase, Tree

_NOMINAL = ("NP", "NML", "NX", "ADJP", "ADVP", "QP")
_NOUNS = ("NN", "NNS", "NNP", "NNPS", "PRP", "CD")
_STOPS = (".", ",", ":", "''")


def reclassed(parse: Parse, tokens: Sequence[str], classes: Mapping[int, str]) -> Parse:
    """The parse in which the tokens at these places have these classes."""
    tags, phrases = list(parse.tree.tags), list(parse.tree.phrases)
    words = tokens[parse.offset : parse.offset + len(tags)]
    for token, word_class in classes.items():
        at = token - parse.offset
        was_verb, tags[at] = tags[at].startswith("VB"), tag_as(word_class, words, tags, at)
        if word_class == "v" and not _is_attributive(tags, at):
            phrases = _round_verb(phrases, tags, at)
        elif word_class != "v" and was_verb:
            phrases = _round_other(phrases, at, "NP" if word_class == "n" else "ADJP")
        phrases.sort(key=lambda phrase: (phrase.start, -phrase.end))
    places = [token - parse.offset for token in classes]
    misses = [m for m in parse.near_misses if not any(m.start <= at < m.end for at in places)]
    return parse._replace(tree=Tree(tuple(tags), tuple(phrases)), near_misses=tuple(misses))


def tag_as(word_class: str, words: Sequence[str], tags: Sequence[str], at: int) -> str:
    """The tag that a word's ending and the word before it call for, in a class.

    >>> tag_as("v", ["has", "sequined"], ["VBZ", "JJ"], 1), tag_as("n", ["bites"], ["VBZ"], 0)
    ('VBN', 'NNS')
    """
    word = plain(words[at]).lower()
    if word_class != "v":
        return "JJ" if word_class == "adj" else "NN" if lemma(word, "NNS") == word else "NNS"
    before = next((tag for tag in reversed(tags[:at]) if tag != "RB"), "TO")
    if lemma(word, "VBD") == word:
        return "VB" if before in ("TO", "MD") or before.startswith("VB") else "VBP"
    if word.endswith(("ing", "s")):
        return "VBZ" if word.endswith("s") else "VBG"
    return "VBD" if before in (*_NOUNS, "WP", "WDT") else "VBN"


def _is_attributive(tags: Sequence[str], at: int) -> bool:
    """As in "the scripted session", whose tree is right for a participle too."""
    after_modifier = at > 0 and tags[at - 1] in ("DT", "POS", "PRP$", "JJ")
    before_noun = at + 1 < len(tags) and tags[at + 1] in (*_NOUNS, "JJ")
    return tags[at] in ("VBN", "VBG") and after_modifier and before_noun


def _round_verb(phrases: list[Phrase], tags: Sequence[str], at: int) -> list[Phrase]:
    def misread(phrase: Phrase) -> bool:
        return phrase.label in (*_NOMINAL, "FRAG", "X") or phrase[:2] == ("PP", at)

    around = [phrase for phrase in phrases if phrase.start <= at < phrase.end]
    apart = [phrase for phrase in phrases if not phrase.start <= at < phrase.end]
    cut = list(takewhile(misread, reversed(around)))[::-1]
    above = around[: len(around) - len(cut)] or [Phrase("S", 0, len(tags))]
    holder = above[-1]
    start, end = (cut[0].start, cut[0].end) if cut else (at, at + 1)

    later = [phrase for phrase in apart if at < phrase.start < holder.end]
    verbless = holder.label in ("S", "SQ", "SINV") and all(p.label != "VP" for p in later[:1])
    if verbless or (holder.label == "VP" and start == at):
        end = holder.end
    elif start < at:
        above.append(Phrase("S", start, end))
    while end > max([at + 1, *[p.end for p in later if p.end <= end]]) and tags[end - 1] in _STOPS:
        end -= 1
    if holder[:2] != ("VP", at):
        above.append(Phrase("VP", at, end))

    known = {phrase[1:] for phrase in apart}
    nominals = [p for p in cut[::-1] if p.label in _NOMINAL and p.start < at]
    lefts = {p.start: p._replace(end=at) for p in nominals}  # the outermost at each start
    above += [left for left in lefts.values() if left[1:] not in known]
    loose = [
        place
        for place in range(at + 1, cut[-1].end if cut else 0)
        if tags[place] in _NOUNS and not any(p.start <= place < p.end for p in later)
    ]
    return above + ([Phrase("NP", at + 1, loose[-1] + 1)] if loose else []) + apart


def _round_other(phrases: list[Phrase], at: int, label: str) -> list[Phrase]:
    around = [phrase for phrase in phrases if phrase.start <= at < phrase.end]
    if not around or (wrong := around[-1])[:2] != ("VP", at):
        return phrases
    if label == "ADJP":
        return [p._replace(label=label) if p is wrong else p for p in phrases]
    above, apart = around[:-1], [p for p in phrases if not p.start <= at < p.end]
    before = [p for p in apart if p.end == at]
    start = at
    if above and before and before[0].label == "NP" and above[-1].start <= before[0].start:
        start = apart.pop(apart.index(before[0])).start  # "the dog bites" is one noun phrase
    above = [p for p in above if p != ("S", start, wrong.end)]
    wrapper = [Phrase("NP", start, wrong.end)] if wrong.end > at + 1 else []
    return [*above, *wrapper, Phrase("NP", start, at + 1), *apart]
