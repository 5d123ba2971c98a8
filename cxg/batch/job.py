"""What every worker does: a chunk of sentences in, the bytes of their records out.

A chunk may start in the middle of a text. Its worker cannot know what that text has said so far,
so it hands those sentences back with their notes. Whoever has the chunks in order completes them.
"""

import gc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from cxg.backends import BackendSpec, Predict
from cxg.batch.chunks import Chunk
from cxg.batch.inputs import Item, Raw
from cxg.batch.machine import installation, libraries
from cxg.batch.rendering import FORMATS, header, render
from cxg.batch.tally import Outcomes, outcomes
from cxg.comprehension.suiting import is_treebank, named_parser
from cxg.documents.memory import Memory
from cxg.documents.reading import read
from cxg.english.text import tokenise
from cxg.errors import CxgError, UsageError
from cxg.events import with_status
from cxg.events.aliases import with_aliases
from cxg.events.event import USUAL_KINDS, of_kinds
from cxg.events.status import with_notes
from cxg.files import StrPath, as_paths, checksum, files_below
from cxg.frames import FrameSet
from cxg.parser.parsers import is_spacy, tokeniser
from cxg.sentence import Sentence

_Split = Callable[[str, str], Sentence]
_KINDS = ("benepar:", "spacy:", "gold:")  # of parser, before the name or folder of a model


class Result(NamedTuple):
    """What came of one chunk."""

    data: bytes
    sentences: int
    refusals: list[str]
    outcomes: Outcomes
    waiting: Sequence[
        tuple[FrameSet, tuple[Any, ...]]
    ] = ()  # they go before `data`, with kept values
    memory: Memory | None = None  # of the last text that starts in the chunk


@dataclass(frozen=True)
class Job:
    """A backend, an output format, and the input's columns to carry into it."""

    spec: BackendSpec
    format: str
    keep: tuple[str, ...] = ()
    names_files: bool = False  # the ids are from a folder's tables, and so may repeat
    kinds: tuple[str, ...] = ()  # of the frames to write, if not the format's usual ones
    aliases: tuple[tuple[str, str], ...] = ()  # variants and their names
    frames_only: bool = False  # read no whole texts, even if the format could show them

    def __post_init__(self) -> None:
        spec, format = self.spec, FORMATS[self.format]
        if not format.detailed and (spec.trace or spec.meaning or spec.n_best != 1):
            raise UsageError("only -f table and -f jsonl can hold --trace, --meaning or --n-best")
        if self.aliases and not self._reads_texts:
            raise UsageError(f"this -f {self.format} has no names for --aliases: give -f events")
        if self.keep and format.names is None:
            raise UsageError(f"-f {self.format} has no place for the columns of --keep")
        if (self.format == "conll" or format.of_events) and (spec.inventory or "").lower() == "all":
            raise UsageError(f"-f {self.format} holds one inventory: name one, or give -f jsonl")

    def kept_names(self) -> list[str]:
        """What the output calls the columns of `keep`."""
        return FORMATS[self.format].kept_names(self.keep, self._file_column())

    def header(self) -> bytes:
        """What the output starts with."""
        return header(self.format, [*self._file_column(), *self.kept_names()]).encode()

    def load(self) -> Callable[[Chunk], Result]:
        """The function that does a chunk."""
        from threadpoolctl import threadpool_limits

        predict = self.spec.load(self._reads_texts)
        threadpool_limits(1)  # sums taken in another order would give other bytes
        name = self.spec.parser
        split = tokeniser(named_parser(name)) if is_spacy(name) or is_treebank(name) else tokenise
        return partial(self._run, predict, split)

    def load_alone(self) -> Callable[[Chunk], Result]:
        """Load faster, in a process that does nothing else."""
        gc.disable()  # loading makes many objects and no garbage
        run = self.load()
        gc.freeze()
        gc.set_threshold(100_000)
        gc.enable()
        return run

    def paths(self) -> dict[str, Path]:
        """The user's files and folders that the backend reads, by option."""
        named = {key: getattr(self.spec, key) for key in ("grammar", "model", "encoder")}
        named |= self._patches()
        if self.spec.parser.lower() not in ("bundled", "gold"):
            named["parser"] = self.spec.parser[len(self._parser_kind()) :]
        return {key: Path(name) for key, name in named.items() if name and Path(name).exists()}

    def moved(self, paths: dict[str, str]) -> "Job":
        """The same job, with those files in other places."""
        options: dict[str, Any] = dict(paths)
        options["patch"] = [options.pop(key, path) for key, path in self._patches().items()]
        if "parser" in paths:
            options["parser"] = self._parser_kind() + paths["parser"]
        return replace(self, spec=replace(self.spec, **options))

    def identity(self) -> dict[str, object]:
        """All that decides the output for a given input. A file counts by content, not by name."""
        contents = {key: checksum(*files_below(path)) for key, path in self.paths().items()}
        options = asdict(self.moved(contents).spec) | {"format": self.format, "keep": self.keep}
        options["kinds"] = self.kinds
        options["aliases"] = sha256(repr(self.aliases).encode()).hexdigest()
        named = {f"--{key.replace('_', '-')}": value for key, value in options.items()}
        versions = libraries(self.spec.backend == "neural" or self._parser_kind() == "benepar:")
        installed = {f"the version of {name}": version for name, version in versions.items()}
        return {"the installed cxg": installation(), **installed, **named}

    def completed(self, result: Result, memory: Memory | None) -> Result:
        """A result with its waiting sentences, given the memory that the chunk before left."""
        if not result.waiting:
            return result
        framesets, kept = zip(*result.waiting, strict=True)
        data = self._rendered(list(read(framesets, memory := memory or Memory())), kept)
        return result._replace(data=data + result.data, waiting=(), memory=result.memory or memory)

    @property
    def _reads_texts(self) -> bool:
        format = FORMATS[self.format]
        is_shown = format.of_events or (format.of_texts and self.spec.backend == "grammar")
        return is_shown and not self.frames_only

    def _rendered(self, framesets: list[FrameSet], kept: Sequence[tuple[Any, ...]]) -> bytes:
        aliases, names = dict(self.aliases), [*self._file_column(), *self.kept_names()]
        return render(
            [with_aliases(f, aliases) for f in framesets], self.format, names, kept
        ).encode()

    def _file_column(self) -> list[str]:
        format = FORMATS[self.format]  # an edge of a graph has many rows, so there ids must tell
        return ["file"] * (self.names_files and format.names is not None and not format.assemble)

    def _patches(self) -> dict[str, StrPath]:
        return {f"patch-{number}": path for number, path in enumerate(as_paths(self.spec.patch))}

    def _parser_kind(self) -> str:
        return next(filter(self.spec.parser.lower().startswith, _KINDS), "")

    def _run(self, predict: Predict, split: _Split, chunk: Chunk) -> Result:
        file_column = self._file_column()
        if self.names_files and not file_column:
            chunk = [_with_file_in_id(item) for item in chunk]
        inputs = [self._input(item, split) for item in chunk]
        predicted = _guarded(predict, [each for each in inputs if not each.error])
        framesets = [each if each.error else next(predicted) for each in inputs]
        for index, item in enumerate(chunk):
            if isinstance(item, Raw) and item.offset is not None:
                extras = {"offset": item.offset, **framesets[index].extras}
                framesets[index] = replace(framesets[index], extras=extras)
        if self._reads_texts:
            framesets = list(with_notes(framesets))
        if kinds := self.kinds or USUAL_KINDS * FORMATS[self.format].of_events:
            framesets = [of_kinds(frameset, kinds) for frameset in with_status(framesets)]
        refusals = [
            f"sentence {_with_file_in_id(item).id}: {frameset.error}"
            for item, frameset in zip(chunk, framesets, strict=True)
            if frameset.error
        ]
        raws = [item if isinstance(item, Raw) else Raw(item.id, "") for item in chunk]
        kept = [(raw.file, *raw.kept) if file_column else raw.kept for raw in raws]
        counts = len(chunk), refusals, outcomes(framesets, [raw.continues for raw in raws])
        if not self._reads_texts:
            return Result(self._rendered(framesets, kept), *counts)
        starts = [*(place for place, raw in enumerate(raws) if not raw.follows), len(chunk)]
        done, memory, first = list[FrameSet](), None, starts[0]
        for start, end in pairwise(starts):
            done += read(framesets[start:end], memory := Memory(raws[start].today))
        waiting = list(zip(framesets, kept[:first], strict=False))
        return Result(self._rendered(done, kept[first:]), *counts, waiting, memory)

    def _input(self, item: Item, split: _Split) -> FrameSet:
        if isinstance(item, Raw) and item.error:
            return FrameSet(Sentence(item.id, item.text, (), ()), error=item.error)
        if isinstance(item, Raw):
            return FrameSet(split(item.text, item.id))
        if self.spec.parser.lower() == "gold":
            return item
        # Written out again, the input's tree would pass for the parser's.
        return replace(item, sentence=replace(item.sentence, tree=None, dependencies=None))


def _with_file_in_id(item: Item) -> Item:
    if isinstance(item, Raw) and item.file and not item.id.startswith(f"{item.file}:"):
        return item._replace(id=f"{item.file}:{item.id}")
    return item


def _guarded(predict: Predict, inputs: list[FrameSet]) -> Iterator[FrameSet]:
    """A fault that one sentence brings out costs that sentence, and not the run."""
    try:
        return iter(list(predict(inputs)))
    except (CxgError, MemoryError, OSError, ImportError):  # these are not the sentence's doing
        raise
    except Exception as error:
        if len(inputs) == 1:
            return iter([FrameSet(inputs[0].sentence, error=f"failed with {error!r}")])
        return (found for each in inputs for found in _guarded(predict, [each]))
