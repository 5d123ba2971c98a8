"""Running a design in stages: read, parse, learn, predict, score. Equal tasks run only once."""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from concurrent.futures import as_completed
from contextlib import closing
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cxg.batch.pool import Pool
from cxg.corpus import corpus_files
from cxg.errors import CxgError, InputError, UsageError, require_extra
from cxg.evaluation.experiment import tasks
from cxg.evaluation.experiment.cache import Cache, Result, Task, perform
from cxg.evaluation.experiment.design import Cell, Design
from cxg.files import DATA, as_paths
from cxg.frames import Record
from cxg.grammar.storage import BUNDLED_GRAMMAR
from cxg.heuristics.registry import BUILT_IN, LEARNED, parse_heuristic
from cxg.parser.parsers import is_spacy

Key = TypeVar("Key", bound=Hashable)
Progress = Callable[[Iterable[Any], str, int, int], Iterable[Any]]  # items, stage, to do, kept

_PARSER = ("english", "parser")
_ENGINE = (*_PARSER, "fcg", "constructions", "grammar", "search", "heuristics", "comprehension")
_SCORERS = tuple(f"evaluation/{name}.py" for name in ("metrics", "conll09", "breakdown"))
_PAIRING = "evaluation/pairing.py"


class Outcome(NamedTuple):
    """What came of one cell."""

    cell: Cell
    analysis: Record  # from `cxg.evaluation.breakdown.analyse`
    refused: int
    seconds: float | None  # of one core, with parsing
    learned: Record  # the grammar's training sentences and constructions
    skeleton: bool


class Grid:
    """Relative paths start from the working directory."""

    def __init__(self, design: Design, folder: Path, jobs: int, progress: Progress) -> None:
        self.design, self.cache, self.progress = design, Cache(folder), progress
        self.pool = Pool(jobs, template=tasks.preload)
        self.corpora: dict[tuple[str, str], Result] = {}  # by name and split
        self.shards: dict[tuple[str, str, int], Result] = {}  # and by first sentence

    def run(self) -> list[Outcome]:
        """Every cell's outcome. The first task that fails stops them all."""
        check(self.design)
        with closing(self.pool):
            return self._outcomes()

    def _outcomes(self) -> list[Outcome]:
        cells = list(self.design.cells())
        self.corpora = self._stage("Reading corpora", self._readings())
        files = {cell: self._adoption(cell) for cell in cells if cell.system.predictions}
        predictions = self._stage("Reading predictions", files)
        self.shards = self._stage("Parsing", self._parsings(cells))

        learning = [cell for cell in cells if cell.system.constructions]
        learning.sort(key=lambda cell: (cell.system.constructions != "slots", -cell.share))
        grammars = self._stage("Learning", {cell: self._learning(cell) for cell in learning})
        cells = [cell for cell in cells if cell not in grammars or grammars[cell].facts]
        asked = [cell for cell in cells if cell not in files]
        asked.sort(key=lambda cell: cell.system.spec.backend != "neural")  # the longest first
        predicting = {cell: self._prediction(cell, grammars.get(cell)) for cell in asked}
        predictions |= self._stage("Comprehending", predicting)
        scoring = {cell: self._scoring(cell, predictions[cell]) for cell in cells}
        scores = self._stage("Scoring", scoring)
        return [
            Outcome(
                cell,
                json.loads(scores[cell].path.read_bytes()),
                scores[cell].facts["refused"],
                self._seconds(cell, predictions[cell]),
                grammars[cell].facts if cell in grammars else {},
                self.corpora[cell.corpus, "test"].facts["skeleton"],
            )
            for cell in cells
        ]

    def _stage(self, title: str, wanted: Mapping[Key, Task]) -> dict[Key, Result]:
        records = {key: self.cache.record_path(task) for key, task in wanted.items()}
        distinct = {records[key]: task for key, task in wanted.items()}
        done = {record: kept for record in distinct if (kept := self.cache.result(record))}
        left = {record: task for record, task in distinct.items() if record not in done}
        if wanted:
            done.update(self.progress(self._performed(left), title, len(left), len(done)))
        return {key: done[record] for key, record in records.items()}

    def _performed(self, left: Mapping[Path, Task]) -> Iterator[tuple[Path, Result]]:
        records = {self.pool.submit(perform, task, record): record for record, task in left.items()}
        for future in as_completed(records):
            record = records[future]
            try:
                yield record, future.result()
            except OSError as error:
                place = error.filename or record.parent
                raise InputError(error.strerror or str(error), place) from error
            except InputError:
                raise
            except CxgError as error:
                raise CxgError(f"{left[record].name}: {error}") from error

    def _readings(self) -> dict[tuple[str, str], Task]:
        return {
            (name, split): Task(
                tasks.read,
                (path, sample, self.design.seed if sample else 0),
                files=tuple(map(str, corpus_files(path))),
                watched=True,  # CoNLL-2005 keeps its words in a second file
                name=f"reading {path}",
            )
            for name, corpus in self.design.corpora.items()
            for split, path, sample in [
                ("train", corpus.train, None),
                ("test", corpus.test, corpus.sample),
            ]
            if path
        }

    def _adoption(self, cell: Cell) -> Task:
        corpus, path = self.design.corpora[cell.corpus], cell.system.predictions or ""
        arguments = (path, corpus.test, corpus.sample, self.design.seed)
        files = tuple(map(str, [*corpus_files(path), *corpus_files(corpus.test)]))
        return Task(tasks.adopt, arguments, files, (_PAIRING,), True, cell.system.name)

    def _parsings(self, cells: list[Cell]) -> dict[tuple[str, str, int], Task]:
        wanted = {}
        for (name, split), read in self.corpora.items():
            corpus = self.design.corpora[name]
            parser = corpus.parser if split == "test" else corpus.train_parser
            kinds = {c.system.constructions for c in cells if c.corpus == name and c.system.parses}
            with_vectors = split == "test" and kinds != {"whole"}
            if parser.lower() == "gold" or not kinds:
                continue
            if read.facts["skeleton"]:
                key = "parser" if split == "test" else "train_parser"
                raise UsageError(f'{name} is a skeleton, without words: give it {key} = "gold"')
            for start in range(0, read.facts["sentences"], tasks.SHARD):
                arguments = (read.path, start, parser, with_vectors)
                wanted[name, split, start] = Task(
                    tasks.parse, arguments, _parser_files(parser), _PARSER, name=name
                )
        return wanted

    def _parsed(self, corpus: str, split: str) -> list[Result]:
        return [shard for key, shard in self.shards.items() if key[:2] == (corpus, split)]

    def _learning(self, cell: Cell) -> Task:
        frames = self.design.frames
        arguments = (
            self.corpora[cell.corpus, "train"].path,
            tuple(shard.path for shard in self._parsed(cell.corpus, "train")),
            *(cell.system.constructions, *cell.configuration, frames),
            *(cell.share, self.design.seed if cell.share < 1 else 0),
        )
        name = f"learning from {cell.corpus} ({cell.configuration})"
        files = (frames,) if frames else ()
        return Task(tasks.learn, arguments, files, (*_ENGINE, "learning"), name=name)

    def _prediction(self, cell: Cell, learned: Result | None) -> Task:
        spec, corpus = cell.system.spec, self.corpora[cell.corpus, "test"].path
        name = f"{cell.system.name} on {cell.corpus}"
        if spec.backend == "neural":
            files = (spec.model or str(DATA / "neural"), *filter(None, [spec.encoder]))
            code = ("neural", "english", _PAIRING)
            return Task(tasks.predict, (corpus, (), spec), files, code, name=name)
        parser = self.design.corpora[cell.corpus].parser
        grammar = str(learned.path if learned else spec.grammar or BUNDLED_GRAMMAR)
        spec = replace(spec, grammar=grammar, parser=parser)
        shards = tuple(shard.path for shard in self._parsed(cell.corpus, "test"))
        files = (grammar, *map(str, as_paths(spec.patch)), *_parser_files(parser))
        own = _is_users(spec.heuristic)
        return Task(tasks.predict, (corpus, shards, spec), files, (*_ENGINE, _PAIRING), own, name)

    def _scoring(self, cell: Cell, predictions: Result) -> Task:
        test, train = self.corpora[cell.corpus, "test"], self.corpora.get((cell.corpus, "train"))
        seen = tuple(train.facts["rolesets"]) if train else None
        dependency = test.facts["dependency"]
        if self.design.metric == "conll09" and not dependency:
            raise UsageError(f"the metric conll09 needs head words, and {cell.corpus} has spans")
        arguments = (test.path, predictions.path, *cell.configuration, seen, dependency)
        files = _parser_files("bundled") if dependency else ()
        return Task(tasks.score, arguments, files, (*_SCORERS, _PAIRING), name=cell.system.name)

    def _seconds(self, cell: Cell, predictions: Result) -> float | None:
        if cell.system.predictions:
            return None
        parts = [predictions, *(self._parsed(cell.corpus, "test") if cell.system.parses else [])]
        return float(sum(part.facts["seconds"] for part in parts))


def check(design: Design) -> None:
    """Find in a second what would otherwise fail after minutes of parsing and learning."""
    paths = [design.frames]
    for corpus in design.corpora.values():
        paths += [corpus.train, corpus.test]
    for system in design.systems:
        _is_users(system.spec.heuristic)
        paths += [system.predictions, system.spec.grammar, system.spec.model]
        paths += map(str, as_paths(system.spec.patch))
        if system.spec.backend == "neural":
            require_extra("neural", "torch", "transformers", "safetensors")
    for path in map(Path, filter(None, paths)):
        if not path.is_file() and not path.is_dir():
            cause = "not a regular file" if path.exists() else "No such file or directory"
            raise InputError(cause, path.absolute())


@cache
def _is_users(heuristic: str | None) -> bool:
    """Whether any of its terms is a user's own. One that cannot be loaded is refused."""
    terms = parse_heuristic(heuristic) if heuristic else []
    return any(term.name not in (LEARNED, *BUILT_IN) for term in terms)


def _parser_files(parser: str) -> tuple[str, ...]:
    if parser.lower() in ("gold", "bundled"):
        return (str(DATA / "parser"),) if parser.lower() == "bundled" else ()
    model = re.sub(r"(?i)^(benepar|spacy):", "", parser)
    if is_spacy(parser) and not Path(model).exists():  # an installed pipeline
        spec = find_spec(model) if model.isidentifier() else None
        return tuple(spec.submodule_search_locations or ()) if spec else ()
    return (model,)
