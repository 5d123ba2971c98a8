"""Recipes: all that goes into learning a grammar, given as options or as a TOML file."""

import logging
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cxg.comprehension.suiting import is_treebank, named_parser
from cxg.corpus import corpus_files, frame_files, is_dependency_corpus, read_corpus
from cxg.corpus.coverage import Coverage, coverage_of
from cxg.corpus.selection import Selection
from cxg.english.language import is_foreign, language_of
from cxg.errors import InputError, UsageError
from cxg.files import StrPath, checksum
from cxg.frames import FrameSet
from cxg.grammar.grammar import Grammar
from cxg.grammar.weights import Blend
from cxg.learning.fitting import Track
from cxg.learning.learner import Corpus, Learner
from cxg.learning.lessons import Use
from cxg.learning.rolesets import join
from cxg.learning.tuning import HeldOut, tuned
from cxg.parser.parsers import SHIPPED, is_spacy, load_parser, parsed
from cxg.parser.parsing import own_parses

log = logging.getLogger(__name__)

GLANCE = 1000  # sentences: a corpus with no tree among its first ones is taken to have none


@dataclass(frozen=True)
class Source:
    """A corpus, and how to learn from it. docs/grammars.md explains the fields."""

    corpus: StrPath | Iterable[FrameSet]
    parser: str = "gold"
    annotated: str | None = None  # a `Coverage`; by default it is inferred
    weight: float = 1.0
    model_labelled: bool = False
    new_to_parser: bool = False

    def __post_init__(self) -> None:
        if self.annotated is not None and self.annotated.lower() not in [*Coverage]:
            raise UsageError(f"annotated must be all, verbs or listed, not {self.annotated!r}")

    @property
    def path(self) -> StrPath | None:
        """Where the corpus is, unless it was given as sentences."""
        return self.corpus if isinstance(self.corpus, str | os.PathLike) else None


@dataclass(frozen=True)
class Recipe:
    """The corpora and options of `cxg learn`."""

    sources: Sequence[Source]
    constructions: str = "slots"
    roles: str = "all"
    exclude: str | Sequence[str] = ()
    frames: StrPath | Sequence[StrPath] | None = None
    blend: Blend = field(default_factory=Blend)
    written: StrPath | None = None  # a folder of written constructions; else the bundled ones
    tune: Sequence[Source] = ()  # held-out corpora on which to tune the blend
    prepositions: Sequence[Source] = ()  # corpora from which only those are learned
    language: str | None = None  # as in "fi"; by default it is told from the text

    def __post_init__(self) -> None:
        Selection.parse(self.roles, self.exclude)
        if self.language is not None and not re.fullmatch("[A-Za-z]{2,3}", self.language):
            raise UsageError(f"the language must be a code such as fi, not {self.language!r}")
        if self.constructions.lower() not in ("whole", "slots"):
            raise UsageError(f"constructions must be whole or slots, not {self.constructions!r}")
        if self.constructions.lower() == "whole" and (self.written or self.tune):
            raise UsageError("written and tune are for slot constructions, not for whole ones")
        if self.constructions.lower() == "whole" and self.prepositions:
            raise UsageError("prepositions are learned for slot constructions, not for whole ones")

    @classmethod
    def read(cls, path: StrPath) -> "Recipe":
        """Paths in the file start from its folder, and may name environment variables."""
        from cxg.learning.keys import RecipeKeys
        from cxg.settings import settings

        with settings(path, RecipeKeys) as keys:
            sources, held_out, further = (
                [Source(each.path, **each.model_dump(exclude={"path"})) for each in tables]
                for tables in (keys.corpus, keys.tune, keys.prepositions)
            )
            blend = Blend(**vars(keys.blend))
            options = keys.constructions, keys.roles, keys.exclude, keys.frames
            return cls(sources, *options, blend, keys.written, held_out, further, keys.language)

    @property
    def releases(self) -> list[StrPath]:
        """The frame files' folders or archives, with the one whose rolesets stand first."""
        frames = self.frames or []
        return [frames] if isinstance(frames, str | os.PathLike) else [*frames]

    def learn(self, track: Track = lambda items, _: items) -> Grammar:
        """The grammar. `track` wraps each long loop, to show its progress."""
        corpora = [provenance(source) for source in self.sources]
        for source in self.tune:  # a wrong path is told now, not after the learning
            provenance(source)
        further = [provenance(source) for source in self.prepositions]
        rolesets, renamed = join(map(frame_files.load, self.releases))
        slots = self.constructions.lower() == "slots"
        selection = Selection.parse(self.roles, self.exclude)
        learner = Learner(
            slots, selection, rolesets, track, self.written, self.language and self.language.lower()
        )
        for source, record in zip(self.sources, corpora, strict=True):
            record |= _read(source, learner, renamed)
        grammar = learner.grammar(self.blend, _parsed(self.prepositions, renamed))
        if not grammar.trees.are_dependencies and learner.language not in (None, "en"):
            line = {"trees constituency": (f"language={learner.language}",)}
            grammar = replace(grammar, tree=grammar.tree | line)
        grammar.recipe = {
            "constructions": self.constructions.lower(),
            "roles": self.roles.lower(),
            "exclude": sorted(selection.excluded),
            "corpora": corpora,
        } | ({"prepositions": further} if further else {})
        for key, path in enumerate(self.releases):
            digest = checksum(*frame_files.frame_file_paths(path))
            record = {"name": Path(path).name, "sha256": digest}
            if key:
                grammar.recipe.setdefault("later_frames", []).append(record)
            else:
                grammar.recipe["frames"] = record
        return tune(grammar, self.tune, track, renamed) if self.tune else grammar


def tune(
    grammar: Grammar, sources: Sequence[Source], track: Track, renamed: Mapping[str, str] = {}
) -> Grammar:
    """The grammar with its blend tuned on held-out corpora, which its recipe then names."""
    records = [
        provenance(source) | {"parser": Path(source.parser).name, "weight": source.weight}
        for source in sources
    ]
    sentences = []
    for source in sources:
        golds = list(_golds(source, renamed))
        coverage = coverage_of(golds, source.path or "the corpus", source.annotated)
        pairs = parsed(load_parser(source.parser), golds, lambda gold: gold.sentence)
        for gold, found in track(pairs, "Parsing"):
            sentences.append(HeldOut(gold, found, coverage, source.weight))
    return replace(tuned(grammar, sentences, track), recipe=grammar.recipe | {"tuned_on": records})


def _read(source: Source, learner: Learner, renamed: Mapping[str, str]) -> dict[str, Any]:
    """Give a corpus to the learner, and say how it was taken."""
    name, (golds, parser) = source.path or "the corpus", with_parser(source, renamed)
    first = list(islice(golds := iter(golds), GLANCE))
    golds, learner.language = chain(first, golds), learner.language or _language(parser, first)
    if parser.lower() in SHIPPED and learner.language not in (None, "en"):
        raise InputError(f"the language is {learner.language}, and {parser} parses English", name)
    coverage = Coverage.ALL  # whole constructions learn nothing from a word without a frame
    if learner.slots:
        coverage = coverage_of(golds := list(golds), name, source.annotated)
    use = Use(coverage, source.weight, source.model_labelled, source.new_to_parser)
    learner.read(parsed(named_parser(parser), golds, lambda gold: gold.sentence), use)
    unusual = {key: v for key, v in use._asdict().items() if v != Use._field_defaults[key]}
    return {"parser": Path(parser).name} | unusual


def _parsed(sources: Sequence[Source], renamed: Mapping[str, str]) -> Corpus:
    for golds, parser in (with_parser(source, renamed) for source in sources):
        yield from parsed(named_parser(parser), golds, lambda gold: gold.sentence)


def with_parser(source: Source, renamed: Mapping[str, str]) -> tuple[Iterable[FrameSet], str]:
    """A corpus's sentences, and the parser whose trees are taken."""
    golds, parser = _golds(source, renamed), source.parser
    first = list(islice(golds, GLANCE))
    name, sentences = source.path or "the corpus", [gold.sentence for gold in first]
    lacks_trees = parser.lower() == "gold" and first and not any(map(own_parses, sentences))
    parser = "bundled" if lacks_trees else parser
    is_english = parser.lower() in SHIPPED or _spacys_language(parser) == "en"
    if is_english and is_foreign(sentences):
        cause = f"its language is {language_of(sentences)}, and the parser {parser} is for English"
        raise InputError(f"{cause}: take its own trees, or --parser spacy:MODEL or gold:FILE", name)
    makes_phrases = parser.lower() != "gold" and not (is_spacy(parser) or is_treebank(parser))
    if makes_phrases and source.path and is_dependency_corpus(source.path):
        cause = "its roles are head words, which need dependency trees"
        raise InputError(f"{cause}: its own, or those of --parser spacy:MODEL", name)
    if lacks_trees and first[0].annotated is None:  # one in brackets never has any
        log.warning("%s: has no trees, so the bundled parser makes them", name)
    return chain(first, golds), parser


def _spacys_language(parser: str) -> str | None:
    language = getattr(load_parser(parser), "language", None) if is_spacy(parser) else None
    return None if language == "xx" else language  # which is spaCy's code for any


def _language(parser: str, first: Sequence[FrameSet]) -> str | None:
    """The parser's, or that of a text that is clearly not English."""
    sentences = [gold.sentence for gold in first]
    return _spacys_language(parser) or (language_of(sentences) if is_foreign(sentences) else None)


def _golds(source: Source, renamed: Mapping[str, str]) -> Iterable[FrameSet]:
    corpus = source.corpus
    golds = read_corpus(corpus) if isinstance(corpus, str | os.PathLike) else corpus
    return (_renamed(gold, renamed) for gold in golds)


def _renamed(gold: FrameSet, names: Mapping[str, str]) -> FrameSet:
    if not any(frame.roleset in names for frame in gold):
        return gold
    frames = [replace(frame, roleset=names.get(frame.roleset, frame.roleset)) for frame in gold]
    return replace(gold, frames=tuple(frames))


def provenance(source: Source) -> dict[str, Any]:
    """Names without folders, so that the same input gives the same bytes anywhere."""
    if (path := source.path) in (None, "-"):
        return {"name": None, "sha256": None}
    assert path is not None
    if not Path(path).exists():
        raise InputError("No such file or directory", path)
    files = [file for file in corpus_files(path) if Path(file).is_file()]  # no pipes
    return {"name": Path(path).name, "sha256": checksum(*files) if files else None}
