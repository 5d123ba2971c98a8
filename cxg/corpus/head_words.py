"""The head word of a span, as Universal Dependencies would choose it: the content word.

(PP on/IN (NP the/DT first/JJ day/NN))   ->   day
"""

from cxg.sentence import Phrase, Tree

_NOMINAL = ("NN", "PRP", "WP", "ADD", "NX", "NML")
_CLAUSE = (("VP",), ("S",), ("ADJP",), ("NP",), ("PP",))
# For each kind of phrase, the starts of its head's label, best first.
_PREFERENCES: dict[str, tuple[tuple[str, ...], ...]] = {
    "NP": (_NOMINAL, ("NP", "WHNP"), ("$", "CD", "QP"), ("JJ", "ADJP", "DT", "WDT")),
    "VP": (("VP",), ("VB",), ("MD",)),
    "PP": (("NP", "WHNP", "S", "PP", "ADJP", "ADVP", "NML", "NN"),),
    "ADJP": (("JJ", "VB"), ("ADJP",)),
    "ADVP": (("RB", "WRB"), ("ADVP",)),
    "QP": (("$",), ("CD",)),
}
_CONJUNCTIONS = ("CC", "CONJP")


def head_word(tree: Tree, start: int, end: int) -> int:
    """The token that heads the span. Of several phrases side by side, the best heads them all."""
    inside = [phrase for phrase in tree.phrases if start <= phrase.start and phrase.end <= end]
    label = "S"
    while end - start > 1:
        children = _children(inside, tree, start, end)
        label, start, end = head = _head_child(label, children)
        below = inside[inside.index(head) + 1 :] if head in inside else []
        inside = [phrase for phrase in below if start <= phrase.start and phrase.end <= end]
    return start


def _children(inside: list[Phrase], tree: Tree, start: int, end: int) -> list[Phrase]:
    topmost = {phrase.start: phrase for phrase in reversed(inside)}
    children = []
    while start < end:
        children.append(topmost.get(start) or Phrase(tree.tags[start], start, start + 1))
        start = children[-1].end
    return children


def _head_child(label: str, children: list[Phrase]) -> Phrase:
    kind = "NP" if label in ("NML", "NX") else label.removeprefix("WH")
    words = [child for child in children if child.label[0].isalpha() or child.label == "$"]
    conjunctions = [i for i, child in enumerate(words) if i and child.label in _CONJUNCTIONS]
    words = words[: min(conjunctions, default=None)] or children  # the first conjunct heads
    for labels in _PREFERENCES.get(kind, _CLAUSE):
        if found := [child for child in words if child.label.startswith(labels)]:
            return found[-1] if labels in (_NOMINAL, ("RB", "WRB")) else found[0]
    return words[0]
