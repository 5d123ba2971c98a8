"""Recipes: all that goes into learning a grammar, given as options or as a TOML file."""

import os
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cxg.corpus import corpus_files, frame_files, is_dependency_corpus, read_corpus
from cxg.corpus.selection import Selection
from cxg.errors import InputError, UsageError
from cxg.files import StrPath, checksum, read_lines
from cxg.frames import FrameSet
from cxg.grammar.grammar import Grammar
from cxg.heuristics.weights import Blend
from cxg.learning.fitting import Track
from cxg.learning.learner import learn_grammar
from cxg.parser.parsers import load_parser, parsed
from cxg.parser.parsing import Parse


@dataclass(frozen=True)
class Source:
    corpus: StrPath | Iterable[FrameSet]
    parser: str = "gold"


@dataclass(frozen=True)
class Recipe:
    sources: Sequence[Source]
    constructions: str = "slots"
    roles: str = "all"
    exclude: str | Sequence[str] = ()
    frames: StrPath | None = None
    blend: Blend = field(default_factory=Blend)

    def __post_init__(self) -> None:
        Selection.parse(self.roles, self.exclude)
        if self.constructions.lower() not in ("whole", "slots"):
            raise UsageError(f"constructions must be whole or slots, not {self.constructions!r}")

    @classmethod
    def read(cls, path: StrPath) -> "Recipe":
        """Paths in the file start from its folder, and may name environment variables."""
        try:
            given = tomllib.loads("".join(line for _, line in read_lines(path)))
        except tomllib.TOMLDecodeError as error:
            raise InputError(str(error), path) from error

        def table(given: Any, **types: Any) -> dict[str, Any]:
            if not isinstance(given, dict):
                raise InputError(f"{given!r} stands where a table is due", path)
            for key, value in given.items():
                if key.lower() not in types:
                    raise InputError(f"unknown key {key!r}: choose from {', '.join(types)}", path)
                if not isinstance(value, types[key.lower()]):
                    raise InputError(f"{key} cannot be {value!r}", path)
            return {key.lower(): value for key, value in given.items()}

        def located(name: str) -> Path:
            if (expanded := os.path.expandvars(name)).startswith("$"):
                raise InputError(f"the environment variable in {name} is not set", path)
            return Path(path).parent / os.path.expanduser(expanded)

        options = table(
            given,
            corpus=list,
            constructions=str,
            roles=str,
            exclude=str | list,
            frames=str,
            blend=dict,
        )
        corpora = [table(corpus, path=str, parser=str) for corpus in options.pop("corpus", [])]
        if not all("path" in corpus for corpus in corpora):
            raise InputError("each [[corpus]] needs a path", path)
        if "frames" in options:
            options["frames"] = located(options["frames"])
        if isinstance(options.get("exclude"), list):
            options["exclude"] = [str(name) for name in options["exclude"]]
        blend = Blend(
            **table(options.pop("blend", {}), **dict.fromkeys(Blend._fields, int | float))
        )
        sources = [Source(located(c["path"]), c.get("parser", "gold")) for c in corpora]
        try:
            return cls(sources, blend=blend, **options)
        except UsageError as error:
            raise InputError(str(error), path) from error

    def learn(self, track: Track = lambda items, _: items) -> Grammar:
        constructions = self.constructions.lower()
        selection = Selection.parse(self.roles, self.exclude)
        for corpus in (source.corpus for source in self.sources):
            if isinstance(corpus, str | os.PathLike) and is_dependency_corpus(corpus):
                cause = "its roles are head words, but a grammar learns spans: see cxg neural train"
                raise InputError(cause, corpus)
        record: dict[str, Any] = {
            "constructions": constructions,
            "roles": self.roles.lower(),
            "exclude": sorted(selection.excluded),
            "corpora": [_provenance(source) for source in self.sources],
        }
        rolesets = frame_files.load(self.frames) if self.frames else {}
        if self.frames:
            digest = checksum(*frame_files.frame_file_paths(self.frames))
            record["frames"] = {"name": Path(self.frames).name, "sha256": digest}
        slots = constructions == "slots"
        grammar = learn_grammar(self._parsed(), slots, selection, rolesets, self.blend, track)
        grammar.recipe = record
        return grammar

    def _parsed(self) -> Iterator[tuple[FrameSet, list[Parse]]]:
        for source in self.sources:
            corpus = source.corpus
            framesets = read_corpus(corpus) if isinstance(corpus, str | os.PathLike) else corpus
            yield from parsed(load_parser(source.parser), framesets, lambda gold: gold.sentence)


def _provenance(source: Source) -> dict[str, Any]:
    """Names without folders, so that the same input gives the same bytes anywhere."""
    record: dict[str, Any] = {"name": None, "sha256": None, "parser": Path(source.parser).name}
    if isinstance(source.corpus, str | os.PathLike) and source.corpus != "-":
        if not Path(source.corpus).exists():
            raise InputError("No such file or directory", source.corpus)
        files = [file for file in corpus_files(source.corpus) if Path(file).is_file()]  # no pipes
        record |= {"name": Path(source.corpus).name, "sha256": checksum(*files) if files else None}
    return record
