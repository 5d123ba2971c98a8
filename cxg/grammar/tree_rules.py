"""How a treebank's labels become classes, and its phrases get their heads.

    tag n NN NNS as=np                  these tags are the class n, which fills a slot as np
    head vp first=v first=vp            the first verb among the children, or else the first vp
    head pp first=in|to content=last    and what the phrase is about is its last child

A grammar keeps the words of each such line under its first two, as `"head vp"`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cxg.fcg.tokens import Mistake
from cxg.fcg.units import Unit

KEYWORDS = ("tag", "head")
ANY_CLASS = "*"  # its rules follow those of any phrase

_RULE = re.compile(r"(first|last|start)(!?)=([^|=]+(?:\|[^|=]+)*)")
_PLACES = {"first": slice(None), "last": slice(None, None, -1), "start": slice(1)}
_CONTENT = "content=last"


class _Rule(NamedTuple):
    among: slice
    classes: frozenset[str]
    wanted: bool


class TreeRules:
    """The `tag` and `head` lines of a grammar, ready for use."""

    def __init__(self, lines: Mapping[str, Sequence[str]]) -> None:
        self.tags: dict[str, tuple[str, str]] = {}  # a tag's class, and its class in a slot
        self._heads: dict[str, list[_Rule]] = {}
        self._about_last: set[str] = set()
        for key, words in lines.items():
            keyword, name = key.split(" ")
            if keyword == "tag":
                in_slot = next((word[3:] for word in words if word.startswith("as=")), name)
                self.tags |= {w.upper(): (name, in_slot) for w in words if not w.startswith("as=")}
            else:
                self._heads[name] = [_rule(word) for word in words if word != _CONTENT]
                self._about_last.update([name] * (_CONTENT in words))
        self._last = self._heads.get(ANY_CLASS, [])
        self._heads = {name: rules + self._last for name, rules in self._heads.items()}

    def find_head(self, phrase: Unit) -> None:
        """Give a phrase its `head` and `content`, once its children have theirs."""
        children = phrase.children
        head = children[0] if len(children) == 1 else self._head_child(phrase)
        phrase.head = head.head
        is_about_last = phrase.syn_class in self._about_last
        phrase.content = children[-1].content if is_about_last else head.head

    def _head_child(self, phrase: Unit) -> Unit:
        for among, classes, wanted in self._heads.get(phrase.syn_class, self._last):
            for child in phrase.children[among]:
                if (child.syn_class in classes) is wanted:
                    return child
        return phrase.children[0]


def _rule(word: str) -> _Rule:
    if not (found := _RULE.fullmatch(word)):
        forms = f"first=a|b, last=a|b, start=a|b, the same with !=, or {_CONTENT}"
        raise Mistake(f"cannot read the head rule {word}: write {forms}", word)
    return _Rule(_PLACES[found[1]], frozenset(found[3].split("|")), not found[2])
