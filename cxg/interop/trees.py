"""Constituency trees from and to NLTK."""

import re
from typing import TYPE_CHECKING, Any

from cxg.errors import CxgError
from cxg.frames import FrameSet
from cxg.sentence import Phrase, Sentence, Tree

if TYPE_CHECKING:
    import nltk

_ESCAPES = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
_BRACKETS = {escape: bracket for bracket, escape in _ESCAPES.items()}


def to_nltk(sentence: FrameSet | Sentence | str, parser: str = "bundled") -> "nltk.Tree":
    """The sentence's own tree, or else the parser's, under TOP and with brackets escaped."""
    import nltk

    from cxg.english.text import as_sentences, refusal
    from cxg.parser.parsers import load_parser
    from cxg.parser.parsing import Parse

    [sentence] = as_sentences([sentence.sentence if isinstance(sentence, FrameSet) else sentence])
    if refused := refusal(sentence):
        raise CxgError(refused.error)
    parses = [Parse(sentence.tree)] if sentence.tree else load_parser(parser).parse([sentence])[0]
    top = nltk.Tree("TOP", [])
    for tree, offset, *_ in parses:
        phrases, opened = list(reversed(tree.phrases)), [(top, len(tree.tags))]
        for token, tag in enumerate(tree.tags):
            while opened[-1][1] <= token:
                opened.pop()
            while phrases and phrases[-1].start == token:
                label, _, end = phrases.pop()
                opened[-1][0].append(node := nltk.Tree(label, []))
                opened.append((node, end))
            word = re.sub(
                r"[()]", lambda found: _ESCAPES[found[0]], sentence.tokens[offset + token]
            )
            opened[-1][0].append(nltk.Tree(_ESCAPES.get(tag, tag), [word]))
    return top


def from_nltk(tree: "nltk.Tree", id: str = "1") -> Sentence:
    """A sentence with this tree, for the gold parser. Traces and function tags are left out.

    >>> from nltk import Tree
    >>> sentence = from_nltk(Tree.fromstring("(ROOT (S (NP-SBJ (-NONE- *)) (VP (VB Go))))"))
    >>> print(to_nltk(sentence))
    (TOP (S (VP (VB Go))))
    """
    from cxg.corpus.brackets import MAX_DEPTH

    words: list[str] = []
    tags: list[str] = []

    def phrases_of(node: Any, depth: int) -> list[Phrase]:
        if not hasattr(node, "label"):
            raise CxgError(f"{node!r:.40} is neither a tree nor a word alone under its tag")
        if depth > MAX_DEPTH:
            raise CxgError(f"the tree is nested more than {MAX_DEPTH} deep")
        label, start, below = str(node.label()).upper(), len(words), []
        if len(node) == 1 and isinstance(node[0], str):
            if label != "-NONE-":
                words.append(re.sub(r"-[LR][RSC]B-", lambda found: _BRACKETS[found[0]], node[0]))
                tags.append(label)
            return []
        for child in node:
            below += phrases_of(child, depth + 1)
        if label in ("", "TOP", "ROOT", "S1") or len(words) == start:
            return below
        return [Phrase(re.split(r"(?<=.)[-=]", label)[0], start, len(words)), *below]

    phrases = tuple(phrases_of(tree, 0))
    return Sentence.from_tokens(words, id, Tree(tuple(tags), phrases))
