"""What differs between two grammars, and what that does to a corpus's analyses and scores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from cxg.api import held_back
from cxg.comprehension.engine import Engine
from cxg.constructions.construction import Construction
from cxg.corpus.selection import EVERYTHING, Selection
from cxg.errors import CxgError
from cxg.evaluation.metrics import METRICS, Counts, score
from cxg.frames import Frame, FrameSet, Record
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.entries import write_entry
from cxg.grammar.text.tables import write_table
from cxg.grammar.weights import Table
from cxg.parser.parsers import parsed
from cxg.parser.parsing import Parser
from cxg.workbench.corpora import is_output

BATCH = 64
BETTER, WORSE, NEITHER = "better", "worse", "neither"


class Changes(NamedTuple):
    """Keys with their value, or with their values before and after."""

    added: list[tuple[Any, Any]]
    removed: list[tuple[Any, Any]]
    changed: list[tuple[Any, Any, Any]]

    @classmethod
    def between(cls, before: Mapping[Any, Any], after: Mapping[Any, Any]) -> "Changes":
        """What turns one mapping into the other."""
        return cls(
            [(key, value) for key, value in after.items() if key not in before],
            [(key, value) for key, value in before.items() if key not in after],
            [(key, old, after[key]) for key, old in before.items() if after.get(key, old) != old],
        )


@dataclass
class GrammarDiff:
    """False if the grammars are the same."""

    added: list[Construction]
    removed: list[Construction]
    reweighted: list[tuple[Construction, Construction]]  # another weight or frequency
    redefined: list[tuple[Construction, Construction]]  # another form or meaning, under one name
    links: Changes
    rolesets: Changes
    learned: Changes  # the learned heuristic's lines in the text format
    settings: Changes  # word classes, sets, and the order in which written constructions apply

    def __bool__(self) -> bool:
        constructions = self.added or self.removed or self.reweighted or self.redefined
        others = (self.links, self.rolesets, self.learned, self.settings)
        return bool(constructions) or any(map(any, others))

    def to_record(self) -> Record:
        """As JSON."""

        def outline(c: Construction) -> Record:
            return {
                "name": c.name,
                "kind": c.kind.value,
                "frequency": c.frequency,
                "weight": c.weight,
                "text": write_entry(c),
            }

        def pairs(found: list[tuple[Construction, Construction]]) -> list[Record]:
            return [{"name": a.name, "before": outline(a), "after": outline(b)} for a, b in found]

        added, removed, reweighted = self.links
        return {
            "constructions": {
                "added": [*map(outline, self.added)],
                "removed": [*map(outline, self.removed)],
                "reweighted": pairs(self.reweighted),
                "redefined": pairs(self.redefined),
            },
            "links": {
                "added": [{"categories": link, "weight": weight} for link, weight in added],
                "removed": [{"categories": link, "weight": weight} for link, weight in removed],
                "reweighted": [
                    {"categories": link, "before": a, "after": b} for link, a, b in reweighted
                ],
            },
            "rolesets": {k: [item[0] for item in v] for k, v in self.rolesets._asdict().items()},
            "settings": {k: [item[0] for item in v] for k, v in self.settings._asdict().items()},
            "learned": {key: len(found) for key, found in self.learned._asdict().items()},
        }


def compare_grammars(before: Grammar, after: Grammar) -> GrammarDiff:
    """Constructions are matched by name."""
    added, removed, changed = Changes.between(before.inventory, after.inventory)
    pairs = [(a, b) for _, a, b in changed]
    links = ({(a, b): weight for a, b, weight in g.network.links()} for g in (before, after))
    rolesets = ({n: r._replace(aliases=()) for n, r in g.rolesets.items()} for g in (before, after))
    return GrammarDiff(
        [construction for _, construction in added],
        [construction for _, construction in removed],
        [(a, b) for a, b in pairs if (a.weight, a.frequency) != (b.weight, b.frequency)],
        [(a, b) for a, b in pairs if _definition(a) != _definition(b)],
        Changes.between(*links),
        Changes.between(*rolesets),
        Changes.between(_learned(before, after), _learned(after, before)),
        Changes.between(_settings(before, after), _settings(after, before)),
    )


def _settings(grammar: Grammar, other: Grammar) -> dict[str, Any]:
    """An order holds only what both grammars have, so that an addition does not change it."""
    written = [n for n, c in grammar.inventory.items() if c.written and n in other.inventory]
    return {
        **{f"class {name}": words for name, words in grammar.classes.items()},
        **{f"set {name}": flags for name, flags in grammar.sets.items()},
        "the order of sets": [name for name in grammar.sets if name in other.sets],
        **{
            f"the order in {name}": [n for n in written if grammar.inventory[n].set == name]
            for name in grammar.sets
            if name in other.sets
        },
    }


def _definition(construction: Construction) -> Construction:
    return replace(construction, frequency=0, weight=0.0, examples=(), sentences=())


def _learned(grammar: Grammar, other: Grammar) -> dict[str, Any]:
    """The settings of the learned heuristic by name, without tables that the other has too."""
    if not (weights := grammar.weights):
        return {}
    found: dict[str, Any] = {
        f"blend {key}": value for key, value in weights.blend._asdict().items()
    }
    found |= {f"eventive {noun}": count for noun, count in weights.eventive.items()}
    for name, table in weights.tables.items():
        if not (other.weights and _same(table, other.weights.tables[name])):
            for line in write_table(name, table):
                key, _, value = line.partition(" : " if line[0] == "f" else " frequency=")
                found[key] = value
    return found


def _same(first: Table, second: Table) -> bool:
    pairs = [(getattr(first, each.name), getattr(second, each.name)) for each in fields(Table)]
    return all(a is b or (np.array_equal(a, b) if hasattr(a, "take") else a == b) for a, b in pairs)


class ChangedSentence(NamedTuple):
    """A sentence to which two grammars give different frames."""

    gold: FrameSet
    lost: list[Frame]  # those that only the first grammar gives
    gained: list[Frame]
    verdict: str  # by the number of spans and senses that are wrong or missing

    @property
    def wanted(self) -> list[Frame]:
        """The gold frames of the predicates that changed."""
        places = {frame.predicate.start for frame in self.lost + self.gained}
        return [frame for frame in self.gold if frame.predicate.start in places]

    def to_record(self) -> Record:
        """As JSON."""
        sides = {"before": self.lost, "after": self.gained, "gold": self.wanted}
        frames = {side: [frame.to_record() for frame in own] for side, own in sides.items()}
        return {"id": self.gold.id, "text": self.gold.text, "verdict": self.verdict, **frames}


@dataclass
class CorpusDiff:
    """Two grammars' scores on a corpus, and the sentences on which they differ."""

    sentences: int = 0
    is_output: bool = False  # what stands for gold is a system's output
    changed: list[ChangedSentence] = field(default_factory=list)
    before: dict[str, Counts] = field(default_factory=lambda: dict.fromkeys(METRICS, Counts()))
    after: dict[str, Counts] = field(default_factory=lambda: dict.fromkeys(METRICS, Counts()))

    def add(self, gold: FrameSet, before: FrameSet, after: FrameSet, selection: Selection) -> None:
        """Take in the next sentence."""
        self.sentences += 1
        self.is_output |= is_output(gold)
        errors = []
        for analysis, totals in ((before, self.before), (after, self.after)):
            counts = score([(gold, analysis)], selection)
            totals.update({name: totals[name] + counts[name] for name in totals})
            both = counts["span"] + counts["sense"]
            errors.append(both.predicted + both.gold - 2 * both.correct)
        old, new = selection.frames(before), selection.frames(after)
        if old != new:
            verdict = (
                NEITHER if errors[0] == errors[1] else BETTER if errors[1] < errors[0] else WORSE
            )
            lost, gained = [f for f in old if f not in new], [f for f in new if f not in old]
            self.changed.append(ChangedSentence(gold, lost, gained, verdict))

    def count(self, verdict: str) -> int:
        """How many sentences changed in this way."""
        return sum(sentence.verdict == verdict for sentence in self.changed)

    @property
    def chance(self) -> float:
        """The two-sided sign test: how often a coin would split better and worse this unevenly."""
        from scipy.stats import binomtest

        better, worse = self.count(BETTER), self.count(WORSE)
        return float(binomtest(better, better + worse).pvalue) if better + worse else 1.0

    def to_record(self) -> Record:
        """As JSON."""
        return {
            "sentences": self.sentences,
            **{verdict: self.count(verdict) for verdict in (BETTER, WORSE, NEITHER)},
            "sign_test_p": self.chance,
            "scores": {
                name: {"before": counts.to_record(), "after": self.after[name].to_record()}
                for name, counts in self.before.items()
            },
            "changed": [each.to_record() for each in self.changed],
        }


def compare_analyses(
    engines: tuple[Engine, Engine],
    parser: Parser,
    corpus: Iterable[FrameSet],
    selection: Selection = EVERYTHING,
) -> CorpusDiff:
    """Each sentence is parsed once, and comprehended by both."""
    diff, any_parsed = CorpusDiff(), False
    stream = parsed(parser, corpus, lambda gold: gold.sentence)
    while batch := list(islice(stream, BATCH)):
        any_parsed = any_parsed or any(parses for _, parses in batch)
        given = [(gold.sentence, parses) for gold, parses in batch]
        before, after = (engine.comprehend_all(given) for engine in engines)
        for (gold, parses), *both in zip(batch, before, after, strict=True):
            old, new = (
                held_back(engine, gold.sentence, parses) or frameset
                for engine, frameset in zip(engines, both, strict=True)
            )
            diff.add(gold, old, new, selection)
    if not any_parsed:
        raise CxgError("no sentence of the corpus has a tree: leave out --parser gold")
    return diff
