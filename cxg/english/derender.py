"""De-rendering: from a parse to the initial transient structure.

    (S (NP It/PRP) (VP was/VBD (VP given/VBN (PRT up/RP))))

becomes one unit for each word and phrase, where "given" has class `v`, lemma "give" and particle
"up", and its verb phrase has passive voice.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cxg.english.heads import MARKED, find_head, marker
from cxg.english.words import lemma, plain
from cxg.fcg.units import InitialStructure, Unit
from cxg.sentence import HIDDEN_WORD, Phrase

if TYPE_CHECKING:
    from cxg.parser.parsing import Parse

_WORD_CLASSES = {
    **dict.fromkeys(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"], "v"),
    **dict.fromkeys(["JJ", "JJR", "JJS"], "adj"),
    **dict.fromkeys(["RB", "RBR", "RBS"], "adv"),
    **dict.fromkeys([",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"], "punct"),
    "NN": "n",
    "NNS": "n",
    "NNP": "name",
    "NNPS": "name",
    "PRP": "pron",
    "PRP$": "poss",
}
_LONE_NOUNS = {"n", "name", "pron"}
_PARTICLES = {
    *("about", "across", "ahead", "along", "apart", "around", "aside", "away", "back", "behind"),
    *("by", "down", "forth", "forward", "in", "off", "on", "out", "over", "through", "together"),
    *("up", "upon"),
}


def derender(tokens: Sequence[str], parse: "Parse", near_misses: bool = False) -> InitialStructure:
    """The units of a parse and, if asked for, of the phrases that nearly made it into its tree."""
    tags, offset = parse.tree.tags, parse.offset
    root = holder = Unit("TOP", "top", offset, offset + len(tags))
    words, phrases, verbs, units = [], [root], [], [root]
    waiting = [*reversed(parse.tree.phrases)]
    for index, tag in enumerate(tags):
        token = offset + index
        while holder.end <= token and holder.parent:
            holder = holder.parent
        while waiting and waiting[-1].start == index:
            label, _, end = waiting.pop()
            phrase = Unit(label, label.lower(), token, offset + end)
            phrase.parent = holder
            holder.children.append(phrase)
            phrases.append(holder := phrase)
            units.append(phrase)

        word = Unit(tag, _WORD_CLASSES.get(tag) or tag.lower(), token, token + 1)
        word.parent = holder
        holder.children.append(word)
        words.append(word)
        units.append(word)
        if parse.lemmas is None and tokens[token] != HIDDEN_WORD:
            word.word, word.lemma = plain(tokens[token]).lower(), lemma(tokens[token], tag)
        elif tag == "TO":
            word.lemma = "to"
        if word.syn_class == "v":
            verbs.append(word)
        elif word.syn_class in _LONE_NOUNS:
            word.slot_class = "np"

    for phrase in reversed(phrases) if words else ():
        find_head(phrase)
    if parse.lemmas is not None:
        _reveal_predicates(words, parse.lemmas)
    for phrase in phrases:
        if phrase.end - phrase.start == 1:
            phrase.lemma = words[phrase.start - offset].lemma
    for phrase in phrases:
        _mark(phrase)
    for verb in verbs:
        verb.particle = verb.particle or _particle(verb)
        if verb.parent and verb.parent.syn_class == "vp" and _is_passive(verb):
            verb.parent.slot_class, verb.parent.voice = "vp-passive", "passive"
    for near_miss in parse.near_misses if near_misses else ():
        _add_near_miss(near_miss, words, offset)
    return InitialStructure(root, words, phrases, parse.vectors, units=units)


def _mark(phrase: Unit) -> None:
    if phrase.syn_class in MARKED:
        phrase.marker = marker(phrase)
    elif phrase.syn_class == "vp":
        phrase.voice = "active"


def _reveal_predicates(words: list[Unit], stems: tuple[str, ...]) -> None:
    """In a skeleton, a predicate's lemma and particle are those in the name of its roleset."""
    for word, stem in zip(words, stems, strict=True):
        if stem:
            word.lemma, _, rest = stem.partition("_")
            if rest and word.syn_class == "v" and (particle := _particle(word, hidden=True)):
                particle.head.lemma = rest.partition("_")[0]
                word.particle = particle


def _particle(verb: Unit, hidden: bool = False) -> Unit | None:
    sisters = verb.parent.children if verb.parent else []
    adverb = None
    for sister in sisters:
        if sister.start > verb.start and sister.end - sister.start == 1:
            if sister.syn_class in ("prt", "rp"):
                return sister
            if sister.syn_class in ("advp", "pp") and (hidden or sister.lemma in _PARTICLES):
                adverb = adverb or sister
    return adverb


def _is_passive(verb: Unit) -> bool:
    """A participle is passive unless "have" governs it; a past form, only if "be" does."""
    if verb.label not in ("VBN", "VBD"):
        return False
    below, above = verb, verb.parent
    while above and above.syn_class in ("vp", "sq", "sinv"):
        if below is not verb:
            for sister in above.children:
                if sister.syn_class == "v" and sister.start < below.start:
                    return sister.lemma != "have" if verb.label == "VBN" else sister.lemma == "be"
        below, above = above, above.parent
    return verb.label == "VBN" and verb.lemma != "be"


def _add_near_miss(phrase: Phrase, words: list[Unit], offset: int) -> None:
    """Hang a phrase beside the children of the smallest unit that holds it."""
    if phrase.end - phrase.start == 1:
        return
    unit = Unit(phrase.label, phrase.label.lower(), offset + phrase.start, offset + phrase.end)
    holder = words[phrase.start]
    while holder.end < unit.end and holder.parent:
        holder = holder.parent
    waiting = [holder]
    while waiting:
        inner = waiting.pop()
        if unit.start <= inner.start and inner.end <= unit.end and inner is not holder:
            unit.children.append(inner)
        elif inner.start < unit.end and unit.start < inner.end:
            waiting += reversed(inner.children)
    unit.parent, unit.is_near_miss = holder, True
    holder.near_misses += (unit,)
    find_head(unit)
    _mark(unit)
