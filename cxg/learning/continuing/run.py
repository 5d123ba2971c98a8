"""Going on from a grammar with a recipe's corpora: first a trial on most of them, then on all."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from cxg.comprehension.engine import Engine
from cxg.comprehension.suiting import is_treebank, misfit, named_parser, require_suited
from cxg.corpus import frame_files
from cxg.corpus.coverage import coverage_of
from cxg.corpus.selection import Selection
from cxg.errors import CxgError, InputError, UsageError
from cxg.grammar.grammar import Grammar
from cxg.learning.continuing.alignment import Case
from cxg.learning.continuing.counting import counted, with_aliases
from cxg.learning.continuing.effect import Effect, own_examples, verdicts, wrong_lines
from cxg.learning.continuing.refitting import refitted
from cxg.learning.fitting import Track
from cxg.learning.lessons import Use
from cxg.learning.observations import NO_TREE
from cxg.learning.recipe import Recipe, Source, provenance, tune, with_parser
from cxg.learning.rolesets import join
from cxg.parser.parsers import load_parser, parsed

log = logging.getLogger(__name__)

HOLD_OUT = 5  # one sentence in so many
KEPT_OPTIONS = "-g keeps the grammar's own kind of constructions, roles, exclusions and language"


class Outcome(NamedTuple):
    """The new grammar, and how it differs from the old one."""

    grammar: Grammar
    effects: dict[str, Effect]  # on the parts `held_out`, `learned` and perhaps `examples`
    still_wrong: list[str]  # among the frames that it learned from, in brackets

    @property
    def gains(self) -> bool:
        """Whether it mends more held-out frames than it breaks."""
        return self.effects["held_out"].mended > self.effects["held_out"].broken

    @property
    def verdict(self) -> str:
        """What the held-out part shows, in a sentence."""
        held = self.effects["held_out"]
        counts = (
            f"of {held.frames:,} held-out frames, {held.mended:,} mended and {held.broken:,} broken"
        )
        if not held.frames:
            return "No gain can be shown: there are too few annotated sentences to hold any out."
        if not self.gains:
            return f"No gain on new sentences: {counts}."
        return f"A gain on new sentences{', which may be chance' * held.may_be_chance}: {counts}."


def go_on(old: Grammar, recipe: Recipe, track: Track = lambda items, _: items) -> Outcome:
    """The grammar after it has learned the recipe's corpora too."""
    if (
        recipe.constructions != "slots"
        or recipe.roles != "all"
        or recipe.exclude
        or recipe.language
    ):
        raise UsageError(KEPT_OPTIONS)
    if recipe.written or recipe.prepositions or recipe.blend != Recipe([]).blend:
        raise UsageError("-g keeps the grammar's written constructions, blend and prepositions")
    records = [*map(provenance, recipe.sources)]
    _warn_if_repeated(old, records)
    selection = Selection.parse(old.recipe.get("roles", "all"), old.recipe.get("exclude", ()))
    rolesets, renamed = join([old.rolesets, *map(frame_files.load, recipe.releases)])
    cases, parsers = list[Case](), []
    for source, record in zip(recipe.sources, records, strict=True):
        own, parser = _read(source, old, selection, renamed, track)
        cases += own
        parsers += [parser] * (parser.lower() != "gold" and not is_treebank(parser))
        record |= {"parser": Path(parser).name, "continued": True}
    skipped = Counter({NO_TREE: sum(not case.parses for case in cases)})
    cases = [case for case in cases if case.parses]
    if not any(case.gold.frames or case.gold.annotated for case in cases):
        raise CxgError("nothing to learn from: no sentence has both a tree and a frame")

    engine = base = Engine(old)
    if recipe.releases:
        base = Engine(with_aliases(old, rolesets, selection.excluded))

    def learned(part: Sequence[Case], skipped: Counter[str]) -> Engine:
        return Engine(refitted(counted(base, part, skipped, track), part, track))

    def effect(new: Engine, part: Sequence[Case]) -> tuple[Effect, list[str]]:
        before, after = (verdicts(e, track(part, "Comparing"), selection) for e in (engine, new))
        return Effect.of(before, after), [*wrong_lines(part, after)]

    rest, held = _split(cases)
    effects = {"held_out": effect(learned(rest, Counter()) if held else engine, held)[0]}
    new = learned(cases, skipped)
    effects["learned"], still_wrong = effect(new, cases)
    if parsers and (examples := own_examples(old, cases, load_parser(parsers[0]))):
        effects["examples"] = effect(new, examples)[0]

    totals = {"sentences": len(cases), "frames": sum(len(case.gold.frames) for case in cases)}
    report = old.report | {name: old.report.get(name, 0) + n for name, n in totals.items()}
    report["continued"] = totals | {"skipped": dict(sorted((+skipped).items()))}
    report["continued"] |= {name: each._asdict() for name, each in effects.items()}
    noted = old.recipe | {"corpora": [*old.recipe.get("corpora", ()), *records]}
    grammar = replace(new.grammar, recipe=noted, report=report)
    grammar = tune(grammar, recipe.tune, track, renamed) if recipe.tune else grammar
    return Outcome(grammar, effects, still_wrong)


def _read(
    source: Source, grammar: Grammar, selection: Selection, renamed: Mapping[str, str], track: Track
) -> tuple[list[Case], str]:
    """A corpus with its trees, and the parser that gave them."""
    golds, parser = with_parser(source, renamed)
    require_suited(grammar, parser)
    name = source.path or "the corpus"
    coverage = coverage_of(golds := list(golds), name, source.annotated)
    use = Use(coverage, source.weight, source.model_labelled)
    pairs = parsed(named_parser(parser), track(golds, "Parsing"), lambda gold: gold.sentence)
    cases = [Case(replace(g, frames=tuple(selection.frames(g))), own, use) for g, own in pairs]
    kinds = {parse.dependencies is not None for case in cases for parse in case.parses}
    if kinds - {grammar.trees.are_dependencies}:
        raise InputError(f"its trees are of another kind: the grammar is for {grammar.trees}", name)
    causes = [cause for case in cases if (cause := misfit(grammar, case.parses))]
    if 2 * len(causes) > len(cases):
        raise InputError(causes[0], name)
    return cases, parser


def _split(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """Most of the cases, and the others. A sentence that comes twice is on one side."""
    distinct = [*dict.fromkeys([case.gold.tokens for case in cases])]
    held = {*Random(0).sample(distinct, len(distinct) // HOLD_OUT)}
    rest = [case for case in cases if case.gold.tokens not in held]
    return rest, [case for case in cases if case.gold.tokens in held]


def _warn_if_repeated(grammar: Grammar, records: list[dict[str, Any]]) -> None:
    """A review grows, and so is known by its name."""
    earlier = grammar.recipe.get("corpora", ())
    digests = {each.get("sha256") for each in earlier} - {None}
    names = {each.get("name") for each in earlier if each.get("continued")} - {None}
    for record in records:
        if record["sha256"] in digests or record["name"] in names:
            log.warning(
                "the grammar has learned from %s before. What is the same counts twice, and is not"
                " new when held out: go on from the grammar that came before it",
                record["name"],
            )
