"""The annotated corpora that a model learns from, whole or cut down to a low-resource setting."""

import math
import random
from dataclasses import dataclass, replace
from pathlib import Path

from cxg.corpus import is_dependency_corpus, read_corpus, verbatlas
from cxg.corpus.coverage import Coverage
from cxg.errors import InputError, UsageError
from cxg.files import StrPath, plain_name
from cxg.frames import FrameSet

WITHHELD = "withheld"  # the key in `extras` for predicates that training must pass over


@dataclass(frozen=True)
class Resource:
    """A corpus's training and dev sentences."""

    name: str
    dependency: bool
    train: list[FrameSet]
    dev: list[FrameSet]

    @classmethod
    def read(cls, name: str, corpus: StrPath, dev: StrPath | None = None) -> "Resource":
        """A folder that has splits named train and dev gives those, and never its test split."""
        split = _split(corpus, "train")
        dev = dev or (_split(corpus, "dev") if split else None)
        train = split or corpus
        dependency = is_dependency_corpus(train)
        if dev and is_dependency_corpus(dev) != dependency:
            raise UsageError(f"one of {train} and {dev} has spans, and the other head words")
        return cls(name, dependency, _sentences(train), _sentences(dev) if dev else [])

    def annotated(self, coverage: Coverage) -> "Resource":
        """With the words that the annotators passed over withheld from training."""
        train = [
            replace(each, extras={WITHHELD: set(range(len(each.tokens))) - coverage.known(each)})
            for each in self.train
        ]
        return replace(self, train=train)

    def as_verbatlas(self, path: StrPath) -> "Resource":
        """The same sentences under VerbAtlas's frames and roles."""
        mapping = verbatlas.load(path)
        train, dev = ([verbatlas.relabel(f, mapping) for f in s] for s in (self.train, self.dev))
        if not any(frameset.frames for frameset in train):
            raise InputError(f"maps no roleset of the inventory {self.name}", path)
        return Resource("verbatlas", self.dependency, train, dev)

    def sampled(self, seed: int, fraction: float = 1, most: int | None = None) -> "Resource":
        """With at most `most` sentences a split, and then a fraction of the training ones.

        A smaller sample is part of a larger one, whichever other resources there are.
        """
        train, dev = _sample(self.train, most, seed), _sample(self.dev, most, seed)
        train = _sample(train, math.ceil(round(fraction * len(train), 6)), seed)
        return replace(self, train=train, dev=dev)

    def one_shot(self, seed: int) -> "Resource":
        """With one example of each sense. A kept sentence's other predicates are withheld."""
        seen: set[str] = set()
        train = []
        for frameset in random.Random(seed).sample(self.train, len(self.train)):
            new = {frame.roleset: frame for frame in frameset if frame.roleset not in seen}
            seen.update(new)
            if new:
                withheld = [f.evoking_token for f in frameset if f is not new.get(f.roleset)]
                withheld += frameset.extras.get(WITHHELD, ())
                kept = tuple(new.values())
                train.append(replace(frameset, frames=kept, extras={WITHHELD: withheld}))
        return replace(self, train=train)


def _sample(corpus: list[FrameSet], size: int | None, seed: int) -> list[FrameSet]:
    if size is None or size >= len(corpus):
        return corpus
    return sorted(corpus, key=lambda each: random.Random(f"{seed} {each.text}").random())[:size]


def _split(folder: StrPath, name: str) -> Path | None:
    """The file or folder of a split, as in train.conll09.xz, fi-ud-train.conllu or train/."""
    paths = sorted(Path(folder).iterdir()) if Path(folder).is_dir() else []
    stems = {path: Path(plain_name(path)) for path in paths}
    found = [
        path
        for path, stem in stems.items()
        if stem.stem.replace("_", "-").rpartition("-")[2]
        in (name, name.replace("dev", "development"))
    ]
    found = [path for path in found if stems[path].suffix != ".txt"] or found  # not the raw text
    if len(found) > 1:
        raise InputError(
            f"both {found[0].name} and {found[1].name} may be the {name} split", folder
        )
    return found[0] if found else None


def _sentences(path: StrPath) -> list[FrameSet]:
    corpus = [frameset for frameset in read_corpus(path) if frameset.tokens]
    if any(frameset.sentence.is_skeleton for frameset in corpus):
        raise InputError("a skeleton has no words to learn from: see cxg corpus join", path)
    if not any(frameset.frames for frameset in corpus):
        raise InputError("holds no predicates", path)
    return corpus
