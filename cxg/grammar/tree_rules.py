"""How a treebank's labels become classes, and its phrases get their heads.

    tag n NN NNS as=np                  these tags are the class n, which fills a slot as np
    head vp first=v first=vp            the first verb among the children, or else the first vp
    head pp first=in|to content=last    and what the phrase is about is its last child

    trees dependency language=fi roles=heads    without this line, they are English phrase trees
    scheme adpositions adp sconj                one field of a dependency treebank's `Scheme`

A grammar keeps the words of each such line under its first two, as `"head vp"`.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from cxg.fcg.tokens import Mistake, one_of, options
from cxg.fcg.units import Unit
from cxg.sentence import Dependencies

KEYWORDS = ("tag", "head", "trees", "scheme")
ANY_CLASS = "*"  # its rules follow those of any phrase

_RULE = re.compile(r"(first|last|start)(!?)=([^|=]+(?:\|[^|=]+)*)")
_PLACES = {"first": slice(None), "last": slice(None, None, -1), "start": slice(1)}
_CONTENT = "content=last"


class Scheme(NamedTuple):
    """What a dependency treebank's labels mean, as `cxg.learning.scheme` found it."""

    tags: Sequence[str] = ()
    relations: Sequence[str] = ()  # those that most often have a role come first
    adpositions: Sequence[str] = ()  # the tags of words that mark a phrase
    cases: Sequence[str] = ()  # the names in a word's morphology that mark it
    voices: Sequence[str] = ()  # and those by which a predicate arranges its roles


class _Rule(NamedTuple):
    among: slice
    classes: frozenset[str]
    wanted: bool


class TreeRules:
    """A grammar's lines about its trees, ready for use."""

    def __init__(self, lines: Mapping[str, Sequence[str]]) -> None:
        self.tags: dict[str, tuple[str, str]] = {}  # a tag's class, and its class in a slot
        self._heads: dict[str, list[_Rule]] = {}
        self._about_last: set[str] = set()
        self.are_dependencies, self.language, self.roles_are_heads = False, "en", False
        self.scheme = Scheme()
        for key, words in lines.items():
            keyword, name = key.split(" ")
            if keyword == "tag":
                in_slot = next((word[3:] for word in words if word.startswith("as=")), name)
                self.tags |= {w.upper(): (name, in_slot) for w in words if not w.startswith("as=")}
            elif keyword == "scheme":
                self.scheme = self.scheme._replace(**{one_of(name, Scheme._fields, "list"): words})
            elif keyword == "trees":
                kind = one_of(name, ("dependency", "constituency"), "kind of tree")
                given = {"language": "en", "roles": "spans"} | options(words, ("language", "roles"))
                self.are_dependencies, self.language = kind == "dependency", given["language"]
                self.roles_are_heads = (
                    one_of(given["roles"], ("heads", "spans"), "roles") == "heads"
                )
            else:
                self._heads[name] = [_rule(word) for word in words if word != _CONTENT]
                self._about_last.update([name] * (_CONTENT in words))
        self._last = self._heads.get(ANY_CLASS, [])
        self._heads = {name: rules + self._last for name, rules in self._heads.items()}

    def __str__(self) -> str:
        return f"{self.kind} trees, in the language {self.language}"

    @property
    def kind(self) -> str:
        """Either dependency or constituency."""
        return "dependency" if self.are_dependencies else "constituency"

    @property
    def are_english_phrases(self) -> bool:
        """Whether they are what the bundled parsers make, and the bundled constructions expect."""
        return self.language == "en" and not self.are_dependencies

    @property
    def word_classes(self) -> list[str]:
        """Those that the tags of its scheme have."""
        return sorted({self.tags.get(tag.upper(), (tag,))[0] for tag in self.scheme.tags})

    def known_tags(self, tree: Dependencies) -> Sequence[str]:
        """Of a tree's two sets of tags, the one that the grammar knows better."""
        known = {*self.scheme.tags}
        choices = [tags for tags in (tree.tags, tree.fine_tags) if any(tags)] or [tree.tags]
        return max(choices, key=lambda tags: sum([class_name(tag) in known for tag in tags]))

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


@lru_cache(maxsize=10_000)
def class_name(label: str) -> str:
    """A dependency treebank's label as a class. In a name, a colon stands before a marker.

    >>> class_name("nmod:poss"), class_name("VERB"), class_name(":")
    ('nmod-poss', 'verb', ':')
    """
    return re.sub(r"[\s=]|:(?=.)|(?<=.):", "-", label.lower()) or "_"


def _rule(word: str) -> _Rule:
    if not (found := _RULE.fullmatch(word)):
        forms = f"first=a|b, last=a|b, start=a|b, the same with !=, or {_CONTENT}"
        raise Mistake(f"cannot read the head rule {word}: write {forms}", word)
    return _Rule(_PLACES[found[1]], frozenset(found[3].split("|")), not found[2])
