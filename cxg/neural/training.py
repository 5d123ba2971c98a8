"""Training: epochs of batches, the best model by dev F1, and a state that outlives a kill.

A step's randomness comes from the seed and the step's number alone, so a resumed run ends with the
very weights that an unbroken one would have.
"""

import hashlib
import json
import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch

from cxg.errors import CxgError, UsageError
from cxg.frames import FrameSet
from cxg.neural import storage
from cxg.neural.inventory import Inventory
from cxg.neural.labelling import Labeller, Vectors
from cxg.neural.model import FILE_NAME, Model
from cxg.neural.objective import Example, batches, loss
from cxg.neural.optimiser import Optimiser
from cxg.neural.resources import Resource
from cxg.neural.settings import Settings
from cxg.neural.vectors import VectorCache
from cxg.parser.training.devices import find_device, mixed_precision

Scorer = Callable[[Iterable[tuple[FrameSet, FrameSet]], bool], float]  # pairs, dependency: F1
Track = Callable[[Sequence[Any], str], Iterable[Any]]  # items, description: a progress bar

STATE_NAME = "state.safetensors"
CACHE_NAME = "vectors.sqlite"
SECONDS_BETWEEN_STATES = 300
SENTENCES_A_CHUNK = 512


class Epoch(NamedTuple):
    """What is reported after an epoch."""

    number: int
    loss: float
    f1: dict[str, float]  # on each inventory's dev set
    saved: bool


@dataclass
class Progress:
    """How far a run has come."""

    run: str  # a digest of the settings, the seed and the data
    step: int = 0  # within the epoch
    epoch: int = 0
    losses: list[float] = field(default_factory=list)
    best: float = -1


class Training:
    """One run, which keeps its state in a folder."""

    def __init__(
        self,
        resources: Sequence[Resource],
        inventories: Sequence[Inventory],
        settings: Settings,
        folder: Path,
        seed: int = 0,
        device: str = "cpu",
        cache: Path | None = None,
    ) -> None:
        self.resources, self.settings, self.folder, self.seed = resources, settings, folder, seed
        self.device = find_device(device)
        torch.manual_seed(seed)
        self.model = Model(settings, inventories).place(self.device)
        self.examples = [
            Example.of(frameset, number, inventories[number])
            for number, resource in enumerate(resources)
            for frameset in resource.train
        ]
        size = settings.fine_tuning_batch_size if settings.fine_tune else settings.batch_size
        self.steps = math.ceil(len(self.examples) / size)
        self.optimiser = Optimiser(self.model, self.steps)
        folder.mkdir(parents=True, exist_ok=True)
        self.vectors: Vectors = self.model.encoder
        if not settings.fine_tune:
            self.vectors = VectorCache(self.model.encoder, cache or folder / CACHE_NAME)
        run = [seed, self.model.description(), self.examples, [len(r.dev) for r in resources]]
        self.progress = Progress(hashlib.sha256(json.dumps(run).encode()).hexdigest())

    def resume(self) -> None:
        """Go on from the folder's state, if a run got far enough to leave one."""
        if not (self.folder / STATE_NAME).exists():
            return
        tensors, progress = storage.read(self.folder / STATE_NAME, "training state")
        if progress["run"] != self.progress.run:
            raise UsageError(f"{self.folder} holds a run with other corpora, options or seed")
        self.progress = Progress(**progress)
        self.model.load_state_dict(tensors, strict=False)
        self.optimiser.restore(tensors)

    def run(self, score: Scorer, track: Track = lambda items, _: items) -> Iterator[Epoch]:
        """Train, and report each epoch once it is safely on disk."""
        torch.set_flush_denormal(True)  # fading gradients would slow a CPU severalfold
        progress = self.progress
        if progress.epoch == progress.step == 0:
            self._prepare(track)
        while progress.epoch < self.settings.epochs:
            self._train_epoch(track)
            with self.optimiser.averaged():
                f1 = self._validate(score)
                mean = fmean(f1.values()) if f1 else 0
                if saved := mean >= progress.best:
                    self.model.save(self.folder / FILE_NAME)
                    progress.best = mean
            epoch = Epoch(progress.epoch + 1, fmean(progress.losses), f1, saved)
            progress.epoch, progress.step, progress.losses = epoch.number, 0, []
            self._save_state()
            yield epoch

    def _prepare(self, track: Track) -> None:
        sentences = [example.tokens for example in self.examples]
        with torch.no_grad(), mixed_precision(self.device):
            if not self.settings.fine_tune:
                for start in track(range(0, len(sentences), SENTENCES_A_CHUNK), "Encoding"):
                    self.vectors(sentences[start : start + SENTENCES_A_CHUNK])
            sample = sentences[:: math.ceil(len(sentences) / SENTENCES_A_CHUNK)]
            self.model.network.standardise(torch.cat(self.vectors(sample)))

    def _train_epoch(self, track: Track) -> None:
        progress, saved_at = self.progress, time.monotonic()
        rng = random.Random(f"{self.seed} {progress.epoch}")
        seeded = [(batch, rng.getrandbits(63)) for batch in batches(self.examples, self.steps, rng)]
        self.model.train()
        self.model.encoder.train(self.settings.fine_tune)
        for batch, seed in track(seeded[progress.step :], f"Epoch {progress.epoch + 1}"):
            torch.manual_seed(seed)
            with mixed_precision(self.device):
                vectors = self.vectors([example.tokens for example in batch])
                value = loss(self.model.network, batch, vectors)
            if not value.isfinite():
                raise CxgError(f"training diverged in epoch {progress.epoch + 1}: try another seed")
            self.optimiser.step(value, progress.epoch * self.steps + progress.step)
            progress.losses.append(value.item())
            progress.step += 1
            if time.monotonic() - saved_at >= SECONDS_BETWEEN_STATES:
                self._save_state()
                saved_at = time.monotonic()

    def _validate(self, score: Scorer) -> dict[str, float]:
        """Spans are scored from words alone, and dependencies with given predicates."""
        self.model.eval()
        f1 = {}
        for number, resource in enumerate(self.resources):
            if resource.dev:
                labeller = Labeller(self.model, [number], self.vectors, given=resource.dependency)
                with mixed_precision(self.device):
                    pairs = zip(resource.dev, labeller(resource.dev), strict=True)
                f1[resource.name] = score(pairs, resource.dependency)
        return f1

    def _save_state(self) -> None:
        tensors = self.model.trained_weights() | self.optimiser.state()
        storage.write(self.folder / STATE_NAME, "training state", tensors, asdict(self.progress))
