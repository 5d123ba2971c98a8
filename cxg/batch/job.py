"""What every worker does: a chunk of sentences in, the bytes of their records out."""

import gc
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from cxg.backends import BackendSpec, Predict
from cxg.batch.chunks import Chunk
from cxg.batch.inputs import Item, Raw
from cxg.batch.machine import installation, libraries
from cxg.batch.rendering import FORMATS, header, render
from cxg.english.text import tokenise
from cxg.errors import CxgError, UsageError
from cxg.files import as_paths, checksum, files_below
from cxg.frames import FrameSet
from cxg.sentence import Sentence

_BENEPAR = "benepar:"


class Result(NamedTuple):
    """What came of one chunk."""

    data: bytes
    sentences: int
    refusals: list[str]


@dataclass(frozen=True)
class Job:
    """A backend, an output format, and the input's columns to carry into it."""

    spec: BackendSpec
    format: str
    keep: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        spec, format = self.spec, FORMATS[self.format]
        if not format.detailed and (spec.trace or spec.meaning or spec.n_best != 1):
            raise UsageError("only -f table and -f jsonl can hold --trace, --meaning or --n-best")
        if self.keep and format.names is None:
            raise UsageError(f"-f {self.format} has no place for the columns of --keep")
        if (self.format == "conll" or format.of_events) and (spec.inventory or "").lower() == "all":
            raise UsageError(f"-f {self.format} holds one inventory: name one, or give -f jsonl")

    def header(self) -> bytes:
        """What the output starts with."""
        return header(self.format, self.keep).encode()

    def load(self) -> Callable[[Chunk], Result]:
        """The function that does a chunk."""
        from threadpoolctl import threadpool_limits

        predict = self.spec.load()
        threadpool_limits(1)  # sums taken in another order would give other bytes
        return partial(self._run, predict)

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
        named = {f"--{key.replace('_', '-')}": value for key, value in options.items()}
        versions = libraries(with_torch=self.spec.backend == "neural" or bool(self._parser_kind()))
        installed = {f"the version of {name}": version for name, version in versions.items()}
        return {"the installed cxg": installation(), **installed, **named}

    def _patches(self) -> dict[str, str]:
        return {f"patch-{number}": path for number, path in enumerate(as_paths(self.spec.patch))}

    def _parser_kind(self) -> str:
        return _BENEPAR if self.spec.parser.lower().startswith(_BENEPAR) else ""

    def _run(self, predict: Predict, chunk: Chunk) -> Result:
        inputs = [self._input(item) for item in chunk]
        predicted = _guarded(predict, [each for each in inputs if not each.error])
        framesets = [each if each.error else next(predicted) for each in inputs]
        for index, item in enumerate(chunk):
            if isinstance(item, Raw) and item.offset is not None:
                extras = {"offset": item.offset, **framesets[index].extras}
                framesets[index] = replace(framesets[index], extras=extras)
        refusals = [f"sentence {each.id}: {each.error}" for each in framesets if each.error]
        kept = [item.kept if isinstance(item, Raw) else () for item in chunk]
        data = render(framesets, self.format, self.keep, kept, map(_text, chunk))
        return Result(data.encode(), len(chunk), refusals)

    def _input(self, item: Item) -> FrameSet:
        if isinstance(item, Raw) and item.error:
            return FrameSet(Sentence(item.id, item.text, (), ()), error=item.error)
        if isinstance(item, Raw):
            return FrameSet(tokenise(item.text, item.id))
        if self.spec.parser.lower() == "gold":
            return item
        # Written out again, the input's tree would pass for the parser's.
        return replace(item, sentence=replace(item.sentence, tree=None))


def _text(item: Item) -> str:
    """A text is a row of a table, or else the file or document that a sentence's id starts with."""
    if isinstance(item, Raw) and item.row:
        return f"{item.row} {item.id}"
    return item.id.rpartition(":")[0]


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
