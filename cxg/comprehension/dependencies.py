"""De-rendering a dependency tree, in any labelling scheme, by what a grammar has learned of it.

    1  Kävin      käydä   VERB  Voice=Act  0  root        root[ verb  nmod[ noun  case[adp] ] ]
    2  talon      talo    NOUN  Case=Gen   1  nmod
    3  takana     takana  ADP   _          2  case        the marker of nmod is "takana"

A word has its `relation`, and a value of `morph` for each thing that its morphology says, such as
`case:gen`. A phrase's marker is its adposition or, if it has none, its head's case.
"""

from collections.abc import Container, Sequence
from functools import lru_cache

from cxg.fcg.dependencies import MORPH, RELATION, DependencyStructure, dependents, morph
from cxg.fcg.units import HEAD, Unit
from cxg.grammar.tree_rules import TreeRules, class_name
from cxg.sentence import ROOT, Dependencies


def dependency_units(
    tokens: Sequence[str], tree: Dependencies, rules: TreeRules
) -> DependencyStructure:
    """A word and a phrase for each token."""
    root, words, phrases = Unit("TOP", "top", 0, len(tokens)), [], []
    columns = tokens, tree.lemmas, rules.known_tags(tree), tree.relations, tree.morphology
    for at, (token, lemma, tag, relation, morphology) in enumerate(zip(*columns, strict=True)):
        tag, relation = class_name(tag), class_name(relation)
        word = Unit(tag, rules.tags.get(tag.upper(), (tag,))[0], at, at + 1)
        word.parent = phrase = Unit(relation, relation, at, at + 1)
        word.word, word.slot_class, phrase.head, phrase.content = token.lower(), HEAD, word, word
        word.lemma = phrase.lemma = (lemma or token).lower()
        word.features[RELATION] = (relation,)
        if values := morph_values(morphology):
            word.features[MORPH] = values
        words.append(word)
        phrases.append(phrase)
    for word, phrase, head in zip(words, phrases, tree.heads, strict=True):
        phrase.parent = root if head == ROOT else phrases[head]
        phrase.parent.children.append(phrase)
        phrase.children.append(word)
    root.head = root.content = root.children[0].head
    for word, phrase in zip(words, phrases, strict=True):
        marker = adposition(word, rules.scheme.adpositions) or morph(word, rules.scheme.cases[:1])
        word.marker = phrase.marker = marker
        if word.label in rules.scheme.adpositions and (below := dependents(word)):
            phrase.content = next((u for u in below if u.start > word.start), below[-1]).head
    return DependencyStructure(root, words, [root, *phrases])


def adposition(word: Unit, tags: Container[str]) -> str:
    """The words with these tags that mark a word's phrase: as its head, or as bare dependents."""
    below = dependents(word)
    if below and word.label in tags:
        return word.lemma
    return "_".join([u.lemma for u in below if u.head.label in tags and len(u.children) == 1])


@lru_cache(maxsize=100_000)
def morph_values(morphology: str) -> tuple[str, ...]:
    """A value without a name goes by its place.

    >>> morph_values("Case=Gen|Number=Sing"), morph_values("nom|sg")
    (('case:gen', 'number:sing'), ('1:nom', '2:sg'))
    """
    parts = [part.rpartition("=") for part in morphology.split("|") if part]
    return tuple(
        f"{class_name(name or str(place))}:{class_name(value)}"
        for place, (name, _, value) in enumerate(parts, 1)
    )
