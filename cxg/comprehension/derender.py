"""De-rendering: from a parse to the initial transient structure.

    (S (NP It/PRP) (VP was/VBD (VP given/VBN (PRT up/RP))))

becomes one unit for each word and phrase. The grammar's `tag` and `head` lines give their classes
and heads. Its first set then finds that "given" is passive, and that "up" is its particle.
"""

from collections.abc import Sequence
from functools import cache

from cxg.comprehension.dependencies import dependency_units
from cxg.english.words import lemma, plain
from cxg.errors import CxgError
from cxg.fcg.plain import Application
from cxg.fcg.stages import Stages, Watched
from cxg.fcg.units import InitialStructure, Unit
from cxg.grammar import storage
from cxg.grammar.features import EVOKES, MAY_BE, OPEN_CLASSES, UNITS
from cxg.grammar.grammar import Grammar
from cxg.parser.parsing import Parse
from cxg.sentence import HIDDEN_WORD, Phrase

SecondTags = Sequence[tuple[int, str, float]]  # a word's place in its parse, a tag, its log-odds


class Derenderer:
    """Makes the units of parses, and applies the sets that come before the search."""

    def __init__(self, grammar: Grammar, stages: Stages | None = None) -> None:
        self.rules, self.stages = grammar.trees, stages or Stages(grammar)

    def __call__(self, tokens: Sequence[str], parse: Parse) -> InitialStructure:
        """The units of a tree, with what the first set gives them."""
        structure = self.units(tokens, parse._replace(near_misses=()))
        self.finish(structure)
        return structure

    def units(
        self, tokens: Sequence[str], parse: Parse, second_tags: SecondTags = ()
    ) -> InitialStructure:
        """The units of all that a parser offers, before any construction has applied."""
        if bool(parse.dependencies) != self.rules.are_dependencies:
            kinds = ("constituency", "dependency")[:: -1 if self.rules.are_dependencies else 1]
            raise CxgError("the grammar is for {} trees, and these are {} trees".format(*kinds))
        if parse.dependencies:
            structure: InitialStructure = dependency_units(tokens, parse.dependencies, self.rules)
        else:
            structure = self._phrase_units(tokens, parse, second_tags)
        if parse.predicates is not None:
            structure.evoking = [word for word in structure.words if word.start in parse.predicates]
            for word in structure.evoking:
                word.features[EVOKES] = ("yes",)
        return structure

    def _phrase_units(
        self, tokens: Sequence[str], parse: Parse, second_tags: SecondTags
    ) -> InitialStructure:
        tags, offset, classes = parse.tree.tags, parse.offset, self.rules.tags
        root = holder = Unit("TOP", "top", offset, offset + len(tags))
        words, phrases, units = [], [root], [root]
        waiting = [Phrase("", -1, -1), *reversed(parse.tree.phrases)]
        for token, tag in enumerate(tags, offset):
            while holder.end <= token and holder.parent:
                holder = holder.parent
            while waiting[-1].start == token - offset:
                label, _, end = waiting.pop()
                phrase = Unit(label, label.lower(), token, offset + end)
                phrase.parent = holder
                holder.children.append(phrase)
                phrases.append(holder := phrase)
                units.append(phrase)
            syn_class, slot_class = classes.get(tag) or (tag.lower(),) * 2
            word = Unit(tag, syn_class, token, token + 1)
            word.parent, word.slot_class = holder, slot_class
            holder.children.append(word)
            words.append(word)
            units.append(word)
            if parse.lemmas is None and (text := tokens[token]) != HIDDEN_WORD:
                word.word, word.lemma = plain(text).lower(), lemma(text, tag)
            else:  # a skeleton's predicate has the words of its roleset's name
                stem = parse.lemmas[token - offset] if parse.lemmas else ""
                word.lemma, *rest = (stem or lemma(HIDDEN_WORD, tag)).split("_")
                word.features |= {"hidden-particle": (rest[0],)} if rest else {}

        for phrase in reversed(phrases) if words else ():
            self.rules.find_head(phrase)
            if phrase.end - phrase.start == 1:
                phrase.lemma = phrase.head.lemma
        structure = InitialStructure(root, words, phrases, parse.vectors, units=units)
        for near_miss in parse.near_misses:
            if near_miss.end - near_miss.start > 1:
                self._add_near_miss(structure, near_miss)
        for place, tag, odds in second_tags:
            self._add_reading(structure, words[place], tag, odds)
        return structure

    def finish(self, structure: InitialStructure, watched: Watched = None) -> list[Application]:
        """Apply the first set, which is the only one that near misses take part in."""
        applied = self.stages.apply(UNITS, structure.units, watched)
        if structure.near_misses:
            applied += self.stages.apply(UNITS, structure.near_misses, watched)
        return applied

    def prepare(self, structure: InitialStructure, watched: Watched = None) -> list[Application]:
        """Apply the other sets that come before the search."""
        names = [name for name in self.stages.earlier if name != UNITS]
        return [each for n in names for each in self.stages.apply(n, structure.units, watched)]

    def _add_near_miss(self, structure: InitialStructure, phrase: Phrase) -> None:
        """Hang a phrase beside the children of the smallest unit that holds it."""
        label, start, end = phrase
        unit = Unit(label, label.lower(), structure.root.start + start, structure.root.start + end)
        holder = structure.words[start]
        while holder.end < unit.end and holder.parent:
            holder = holder.parent
        waiting = holder.children[::-1]
        while waiting:
            inner = waiting.pop()
            if unit.start <= inner.start and inner.end <= unit.end:
                unit.children.append(inner)
            elif inner.start < unit.end and unit.start < inner.end:
                waiting += reversed(inner.children)
        unit.parent, unit.is_near_miss = holder, True
        holder.near_misses += (unit,)
        structure.near_misses.append(unit)
        self.rules.find_head(unit)

    def _add_reading(self, structure: InitialStructure, word: Unit, tag: str, odds: float) -> None:
        syn_class, _ = self.rules.tags.get(tag, ("", ""))
        if syn_class in OPEN_CLASSES and syn_class != word.syn_class:
            reading = word.second = Unit(tag, syn_class, word.start, word.end)
            reading.first, reading.parent, reading.features = word, word.parent, word.features
            reading.word, reading.lemma = word.word, lemma(word.word, tag)
            structure.readings[reading], word.features[MAY_BE] = odds, (syn_class,)


@cache
def english() -> Derenderer:
    """The bundled grammar's, for trees that no particular grammar is to comprehend."""
    return Derenderer(storage.bundled_written())
