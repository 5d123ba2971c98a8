"""The head word of a phrase, and the preposition or subordinator that marks it."""

from cxg.fcg.units import Unit

MARKED = ("pp", "whpp", "sbar", "s")  # the classes that have a marker

_NOUNS = {"n", "name", "pron"}
_NOMINAL = {*_NOUNS, "np", "nml", "nx"}
_HEADED_LAST = {*_NOMINAL, "whnp", "advp", "qp"}
# For a phrase's class, the classes of its head child, from the most to the least telling.
_HEADS = {
    "vp": ({"v"}, {"vp"}, {"md", "to"}),
    "s": ({"vp"}, {"s"}, {"adjp", "np", "pp"}),
    "sq": ({"vp"}, {"v"}, {"sq"}),
    "sinv": ({"vp"}, {"v"}),
    "sbar": ({"s", "sq", "sinv", "sbar"},),
    "sbarq": ({"sq", "s"},),
    "pp": ({"in", "to"}, {"pp", "v"}),
    "whpp": ({"in", "to"},),
    "adjp": ({"adj"}, {"adjp"}, {"v"}),
}


def find_head(phrase: Unit) -> None:
    """Give a phrase its `head` and `content`, once its children have theirs."""
    children = phrase.children
    child = children[0] if len(children) == 1 else _head_child(phrase.syn_class, children)
    phrase.head = phrase.content = child.head
    if phrase.syn_class == "pp":
        phrase.content = children[-1].content


def _head_child(syn_class: str, children: list[Unit]) -> Unit:
    if syn_class in _HEADED_LAST:
        for child in reversed(children):
            if child.syn_class in _NOUNS:
                return child
        if children[0].syn_class not in _NOMINAL:
            return ([child for child in children if child.syn_class != "punct"] or children)[-1]
    for classes in _HEADS.get(syn_class, ()):
        for child in children:
            if child.syn_class in classes:
                return child
    return next((child for child in children if child.syn_class != "punct"), children[0])


def marker(phrase: Unit) -> str:
    """The preposition of a prepositional phrase, or the subordinator of a clause."""
    unit = phrase
    while unit.children:
        for child in unit.children:
            if child.syn_class in ("in", "to", "whadvp", "whnp", "whpp"):
                return child.head.lemma
        unit = unit.children[0]
        if unit.syn_class not in ("pp", "sbar", "s", "vp"):
            break
    return unit.lemma if phrase.syn_class == "pp" else ""  # "including", "according"
