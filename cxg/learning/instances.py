"""Counting what the corpora show of whole frames: constellations, and the named constructions.

Each is linked to the words and senses that it occurs with, a named one also to the constellations
that are its instances, and each keeps a few short sentences. A word or a slot keeps one. Skeletons
are passed over, since the words that they hide are what tells one construction from another.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cxg.brackets import bracketed
from cxg.comprehension.given import GivenFrames, shape_by_slots, shape_in
from cxg.constructions.construction import (
    Construction,
    Kind,
    constellation,
    in_order,
    lexical,
    name_of,
)
from cxg.constructions.forms import smallest_form
from cxg.fcg.network import CategorialNetwork, Link
from cxg.fcg.units import InitialStructure, Unit
from cxg.frames import Frame, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.parser.parsing import Parse

EXAMPLES = {Kind.CONSTELLATION: 2, Kind.WRITTEN: 6}
BEST_LENGTH, LONGEST = 8, 20  # of an example, in tokens
LONGEST_OF_A_PART = 16  # words and slots are many, and their examples add to every file

_PROSE = re.compile(r"[A-Z][A-Za-z ,'-]* [.?!]")  # no addresses, numbers or fragments

_Example = tuple[tuple[bool, int], str, str]  # how poor it is, the sentence's id, and its text


def with_instances(grammar: Grammar, corpus: Iterable[tuple[FrameSet, Sequence[Parse]]]) -> Grammar:
    """A slot grammar with constellations, and with its written constructions counted afresh.

    Call it last, with the annotated framesets that the grammar was learned from, and their parses.
    """
    tally, given = _Tally(grammar), GivenFrames(grammar)
    for gold, parses in corpus:
        if gold.sentence.is_skeleton or not gold.frames:
            continue
        for framing in given(gold, parses):
            applied = [each.construction.name for each in framing.applied]
            tally.frequencies.update(name for name in applied if name not in tally.named)
            names = {word: frame.constructions for word, frame in framing.frames()}
            for frame in gold:
                if word := framing.structure.word_at(frame.evoking_token):
                    if grammar.trees.are_dependencies:
                        found = shape_by_slots(framing.structure, frame, grammar)
                    else:
                        found = shape_in(framing.structure, frame)
                    tally.add(
                        gold, frame, word, found and constellation(found), names.get(word, ())
                    )
                    if len(gold.tokens) <= LONGEST_OF_A_PART:
                        tally.illustrate(gold, frame, _parts(frame, word, framing.structure))
    return tally.grammar()


class _Tally:
    def __init__(self, base: Grammar) -> None:
        self.base = base
        self.constructions = {n: c for n, c in base.inventory.items() if c.written}
        self.named = {
            name
            for name, c in self.constructions.items()
            if any(feature.path == ("construction",) for feature in c.parts.contributing)
        }
        self.frequencies: Counter[str] = Counter()
        self.links: Counter[Link] = Counter()
        self.examples: defaultdict[str, dict[str, _Example]] = defaultdict(dict)  # by roleset
        self.illustrations: dict[str, _Example] = {}  # of words and slots

    def add(
        self,
        gold: FrameSet,
        frame: Frame,
        word: Unit,
        whole: Construction | None,
        names: Sequence[str],
    ) -> None:
        names = [name for name in names if name in self.named]
        if whole:
            self.constructions.setdefault(whole.name, whole)
            self.links.update((name, whole.name) for name in names)
            names.append(whole.name)
        self.frequencies.update(names)
        owners = [
            o for o in (_lexical_name(frame, word), frame.roleset) if o in self.base.inventory
        ]
        self.links.update((name, owner) for name in names for owner in owners)
        if len(gold.tokens) <= LONGEST:
            poor = _poorness(gold)
            for kept in (self.examples[name] for name in names):
                if frame.roleset not in kept or poor < kept[frame.roleset][0]:
                    kept[frame.roleset] = poor, gold.id, bracketed(gold.sentence, frame)

    def illustrate(self, gold: FrameSet, frame: Frame, names: Iterable[str]) -> None:
        kept, poor = self.illustrations, _poorness(gold)
        for name in names:
            if name not in kept or poor < kept[name][0]:
                kept[name] = poor, gold.id, bracketed(gold.sentence, frame)

    def grammar(self) -> Grammar:
        base = self.base
        counted = {
            n for n, c in base.inventory.items() if c.written or c.kind is Kind.CONSTELLATION
        }
        kept = [self._illustrated(c) for name, c in base.inventory.items() if name not in counted]
        links = {(a, b): n for a, b, n in base.network.links() if counted.isdisjoint((a, b))}
        inventory = in_order([*kept, *map(self._counted, self.constructions.values())])
        return replace(base, inventory=inventory, network=CategorialNetwork.of(links | self.links))

    def _illustrated(self, construction: Construction) -> Construction:
        if not (found := self.illustrations.get(construction.name)):
            return construction
        return replace(construction, examples=(found[1],), sentences=(found[2],))

    def _counted(self, construction: Construction) -> Construction:
        name = construction.name
        ranked = sorted(  # plain prose first, and then the senses that are most typical of it
            self.examples[name].items(),
            key=lambda item: (item[1][0][0], -self.links[name, item[0]], item[1]),
        )
        best = [example for _, example in ranked[: EXAMPLES[construction.kind]]]
        return replace(
            construction,
            frequency=self.frequencies[name],
            examples=tuple([id for _, id, _ in best]),
            sentences=tuple([text for _, _, text in best]),
        )


def _poorness(gold: FrameSet) -> tuple[bool, int]:
    return not _PROSE.fullmatch(" ".join(gold.tokens)), abs(len(gold.tokens) - BEST_LENGTH)


def _parts(frame: Frame, word: Unit, structure: InitialStructure) -> Iterator[str]:
    """The names of a frame's lexical construction and slots."""
    yield _lexical_name(frame, word)
    for role in frame.roles:
        unit = structure.covering(role.start, role.end, word)
        if unit and not unit.start <= word.start < unit.end:
            form, (place,) = smallest_form(word, {unit: ()})
            yield name_of(form, ((place, role.label),))


def _lexical_name(frame: Frame, word: Unit) -> str:
    parts = [frame.predicate, *[role.span for role in frame.roles if role.label == "C-V"]]
    particle = word.particle
    takes = particle and any(span.start <= particle.start < span.end for span in parts)
    return lexical(word.syn_class, word.lemma, particle.lemma if particle and takes else "").name
