"""The training loop of a parser.

A step's randomness comes from the seed and the step's number alone, so a schedule in epochs ends
with the same weights however often it was broken off.
"""

import hashlib
import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from cxg.errors import CxgError, UsageError
from cxg.parser.parsers import parser_folder
from cxg.parser.pieces import PieceSplitter
from cxg.parser.training import checkpoint
from cxg.parser.training.cores import backward, generator
from cxg.parser.training.corpora import Corpus, Example
from cxg.parser.training.devices import find_device, mixed_precision
from cxg.parser.training.examples import Batch, collate
from cxg.parser.training.export import export
from cxg.parser.training.grafting import fit_projections
from cxg.parser.training.layers import Encoder
from cxg.parser.training.mixing import Mixture
from cxg.parser.training.network import Heads, Network
from cxg.parser.training.restoring import Restored, restore
from cxg.parser.training.settings import Settings
from cxg.parser.training.vocabulary import Vocabulary

if TYPE_CHECKING:
    from cxg.frames import Roleset

Track = Callable[[Sequence[list[Example]]], Iterable[list[Example]]]

ENCODER_WARM_UP, HEAD_WARM_UP = 0.05, 0.01  # shares of the schedule
PROJECTION_RATE = 0.35  # of the heads' rate: these layers have far more inputs
LOSS_WEIGHTS = (1.0, 0.7, 0.5, 1.0, 0.7)  # chart, tags, evoking, roles, senses
SECONDS_BETWEEN_CHECKPOINTS = 600


class Training:
    """A run that writes a parser to `folder`, and goes on from the checkpoint that is there.

    `described` has the frame files' rolesets. Without a `device`, a GPU is used if there is one.
    """

    def __init__(
        self,
        corpora: Sequence[Corpus],
        folder: Path,
        settings: Settings,
        described: "Mapping[str, Roleset]",
        device: torch.device | None = None,
        cores: int = 1,
    ) -> None:
        self.folder, self.settings = folder, settings
        self.cores, self._pool = cores, ThreadPoolExecutor(cores)
        self.device = device or find_device()
        golds = [example.gold for corpus in corpora for example in corpus.examples]
        if not (settings.start or any(gold.sentence.tree for gold in golds)):
            raise CxgError("no sentence has both words and a tree: add a treebank, or give --start")
        earlier = settings.start or settings.heads
        if earlier and parser_folder(earlier).resolve() == folder.resolve():
            raise UsageError(f"{folder} is the parser to start from, and would be overwritten")
        torch.manual_seed(settings.seed)
        donor = restore(parser_folder(earlier)) if earlier else None
        if start := donor if settings.start else None:
            encoder, tokenizer = start.encoder, start.parser.splitter.tokenizer
        else:
            from cxg.parser.training.pretrained import pretrained

            encoder, tokenizer = pretrained(settings.encoder)
        self.splitter = PieceSplitter(tokenizer)
        self.vocabulary = vocabulary = Vocabulary(golds, described, donor.names if donor else {})
        descriptions = vocabulary.descriptions(self.splitter, encoder.pieces.weight)
        self.network = Network(
            self._adapted(encoder, corpora),
            Heads(*(max(len(names), 1) for names in vocabulary.names.values())),
            descriptions,
            torch.from_numpy(vocabulary.functions()),
            settings.dropout,
        )
        if start:
            start.fill(self.network, vocabulary.ids)
        elif donor:
            donor.fill_heads(self.network, vocabulary.ids)
        self.optimizer = _optimizer(self.network.to(self.device), settings)
        self.mixture = Mixture(corpora, settings, lambda e: len(self.splitter(e.gold.tokens).ids))
        run = settings, vocabulary.names, [(len(c.examples), c.weight) for c in corpora]
        texts = [(e.gold.text, len(e.known)) for corpus in corpora for e in corpus.examples]
        digest = hashlib.sha256(repr((run, texts)).encode()).hexdigest()
        folder.mkdir(parents=True, exist_ok=True)
        self.progress = checkpoint.resume(folder, digest, self.network, self.optimizer)
        if donor and not self.progress.done:
            self._graft(donor)

    def run(self, pause: float | None = None, track: Track = iter) -> Iterator[checkpoint.Progress]:
        """Train, for `pause` minutes at most. Yields after each epoch, and at the pause or end.

        By then the folder holds the parser so far.
        """
        torch.set_flush_denormal(True)  # fading gradients would slow a CPU severalfold
        progress = self.progress
        deadline = time.monotonic() + 60 * (math.inf if pause is None else pause)
        while progress.done < 1:
            self._epoch(deadline, track)
            self._save()
            yield progress
            if time.monotonic() >= deadline:
                return

    def _adapted(self, encoder: Encoder, corpora: Sequence[Corpus]) -> Encoder:
        encoder.cut(self.settings.layers, self.settings.width)
        encoder.freeze(self.settings.frozen)
        return encoder

    def _graft(self, donor: Restored) -> None:
        if not self.settings.start:
            fit_projections(self.network, donor.parser, self._batches(0), self._batch)

    def _batches(self, epoch: int) -> list[list[Example]]:
        if not (batches := self.mixture.batches(epoch)):
            raise CxgError("an epoch has no sentence: raise the weights, or give shorter sentences")
        return batches

    def _epoch(self, deadline: float, track: Track) -> None:
        progress, settings = self.progress, self.settings
        batches = self._batches(progress.epoch)
        saved = last = time.monotonic()
        for batch in track(batches[progress.step :]):
            self._step(batch)
            now = time.monotonic()
            progress.step += 1
            progress.seconds, last = progress.seconds + now - last, now
            if settings.minutes:
                progress.done = progress.seconds / 60 / settings.minutes
            else:
                progress.done = (progress.epoch + progress.step / len(batches)) / settings.epochs
            if progress.done >= 1 or now >= deadline:
                break
            if now - saved >= SECONDS_BETWEEN_CHECKPOINTS and progress.step < len(batches):
                self._save()
                saved = now
        if progress.step == len(batches):
            progress.epoch, progress.step = progress.epoch + 1, 0

    def _step(self, examples: list[Example]) -> None:
        progress, settings = self.progress, self.settings
        torch.manual_seed(hash((settings.seed, progress.epoch, progress.step)))
        for group in self.optimizer.param_groups:
            rising = (progress.done + 1e-4) / group["warm_up"]
            falling = (1 - progress.done) / (1 - ENCODER_WARM_UP)
            group["lr"] = group["peak"] * min(rising, 1, falling)
        by_length = sorted(examples, key=lambda each: len(each.gold.tokens))
        parts = [by_length[core :: self.cores] for core in range(self.cores)[: len(examples)]]
        backward(self._pool, self.network, self._loss, parts)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        progress.pieces += sum(map(self.mixture.size, examples))

    def _loss(self, examples: list[Example]) -> torch.Tensor:
        batch = self._batch(examples)
        if self.settings.masked:
            masked = torch.rand(len(batch.ids), generator=generator()) < self.settings.masked
            batch.ids[masked.to(self.device) & (batch.shapes > 0)] = self.splitter.mask
        with mixed_precision(self.device):
            losses: torch.Tensor = self.network(batch)
        loss = losses @ losses.new_tensor(LOSS_WEIGHTS) / self.settings.batch
        if not loss.isfinite():
            raise CxgError("training diverged: try a lower --rate, in a new folder")
        return loss

    def _batch(self, examples: list[Example]) -> Batch:
        parts = collate(examples, self.vocabulary, self.splitter)
        return Batch._make(part.to(self.device) for part in parts)

    def _save(self) -> None:
        progress, path = self.progress, self.folder / checkpoint.FILE_NAME
        if progress.done < 1:
            checkpoint.save(path, progress, self.network, self.optimizer)
        names = self.vocabulary.names | {"lexicon": self.vocabulary.lexicon}
        finished = {checkpoint.FINISHED: progress.run} if progress.done >= 1 else {}
        self._export(self._batch(self.mixture.sample()), names | finished)
        if finished:
            path.unlink(missing_ok=True)

    def _export(self, sample: Batch, names: dict[str, Any]) -> None:
        export(self.network, sample, names, self.splitter.tokenizer, self.folder)


def _optimizer(network: Network, settings: Settings) -> torch.optim.Optimizer:
    parts: list[tuple[list[torch.nn.Module], float, float]] = [
        ([network.encoder], settings.rate, ENCODER_WARM_UP),
        ([network.fence, network.word], settings.head_rate * PROJECTION_RATE, HEAD_WARM_UP),
        ([network.heads, network.described], settings.head_rate, HEAD_WARM_UP),
    ]
    groups = [
        {
            "params": [w for module in modules for w in module.parameters() if w.requires_grad],
            "peak": peak,
            "warm_up": warm_up,
        }
        for modules, peak, warm_up in parts
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
