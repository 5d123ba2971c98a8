"""The training loop of a parser.

A step's randomness comes from the seed and the step's number alone, so a schedule in epochs ends
with the same weights however often it was broken off.
"""

import hashlib
import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import torch

from cxg.errors import CxgError, UsageError
from cxg.parser.parsers import SHIPPED, is_large_teacher, parser_folder
from cxg.parser.pieces import PieceSplitter
from cxg.parser.training import checkpoint
from cxg.parser.training.cores import ahead, backward, generator
from cxg.parser.training.corpora import Corpus, Example
from cxg.parser.training.devices import find_device, mixed_precision
from cxg.parser.training.examples import Batch, collate
from cxg.parser.training.export import export
from cxg.parser.training.grafting import fit_projections
from cxg.parser.training.layers import Encoder
from cxg.parser.training.mixing import Drawn, Mixture
from cxg.parser.training.network import Heads, Network
from cxg.parser.training.restoring import Restored, restore
from cxg.parser.training.settings import Settings
from cxg.parser.training.tutoring import Questions, Tutor
from cxg.parser.training.vocabulary import Vocabulary

if TYPE_CHECKING:
    from cxg.frames import Roleset

Track = Callable[[range], Iterable[int]]
Part = tuple[Batch, Questions | None]  # a core's share of a step

ENCODER_WARM_UP, HEAD_WARM_UP = 0.05, 0.01  # shares of the schedule
PROJECTION_RATE = 0.35  # of the heads' rate: these layers have far more inputs
LOSS_WEIGHTS = (1.0, 0.7, 0.5, 1.0, 0.7)  # chart, tags, evoking, roles, senses
SECONDS_BETWEEN_CHECKPOINTS = 600


class Training:
    """A run that writes a parser to `folder`, and goes on from the checkpoint that is there.

    `described` has the frame files' rolesets. Without a `device`, a GPU is used if there is one.
    `text` has unlabelled sentences, for the settings' teacher.
    """

    def __init__(
        self,
        corpora: Sequence[Corpus],
        folder: Path,
        settings: Settings,
        described: "Mapping[str, Roleset]",
        device: torch.device | None = None,
        cores: int = 1,
        text: Sequence[str] = (),
    ) -> None:
        self.folder, self.settings = folder, settings
        self.cores, self._pool = cores, ThreadPoolExecutor(cores)
        self.device = device or find_device()
        golds = [example.gold for corpus in corpora for example in corpus.examples]
        if not (settings.start or settings.teacher or any(gold.sentence.tree for gold in golds)):
            raise CxgError("no sentence has both words and a tree: add a treebank, or give --start")
        torch.manual_seed(settings.seed)
        donor = _earlier(settings.start or settings.heads, "start from", folder)
        teacher = _earlier(settings.teacher, "learn from", folder)
        if teacher and not teacher.parser.heads.lexicon:
            raise UsageError(f"the parser {settings.teacher} knows no frames, so it cannot teach")
        if start := donor if settings.start else None:
            encoder, tokenizer = start.encoder, start.parser.splitter.tokenizer
        else:
            from cxg.parser.training.pretrained import pretrained

            encoder, tokenizer = pretrained(settings.encoder)
        self.splitter = PieceSplitter(tokenizer)
        names = [each.names for each in (donor, teacher) if each]
        self.vocabulary = vocabulary = Vocabulary(golds, described, *names)
        self.tutor = Tutor(teacher, vocabulary, self.device) if teacher else None
        descriptions = vocabulary.descriptions(self.splitter, encoder.pieces.weight)
        self.network = Network(
            self._adapted(encoder, corpora),
            Heads(*vocabulary.sizes()),
            descriptions,
            torch.from_numpy(vocabulary.functions()),
            settings.dropout,
        )
        if start:
            start.fill(self.network, vocabulary.ids)
        elif donor:
            donor.fill_heads(self.network, vocabulary.ids)
        self.optimizer = _optimizer(self.network.to(self.device), settings)
        self.mixture = Mixture(corpora, settings, self._size, text)
        run = settings, vocabulary.names, [(len(c.examples), c.weight) for c in corpora]
        texts = [(e.gold.text, len(e.known)) for corpus in corpora for e in corpus.examples]
        digest = hashlib.sha256(repr((run, texts, text)).encode()).hexdigest()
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
        encoder.pieces.requires_grad_(bool(self.tutor))  # its text leaves few pieces out
        encoder.freeze(self.settings.frozen)
        return encoder

    def _size(self, example: Example) -> int:
        splitters = [each.splitter for each in (self, self.tutor) if each]
        return max(len(split(example.gold.tokens).ids) for split in splitters)

    def _graft(self, donor: Restored) -> None:
        if not self.settings.start:
            fit_projections(self.network, donor.parser, self._first_examples(), self._batch)

    def _first_examples(self) -> Iterator[list[Example]]:
        chance = Random(self.settings.seed)
        return filter(None, (self.mixture.examples(each, chance) for each in self._batches(0)))

    def _batches(self, epoch: int) -> list[Drawn]:
        if not (batches := self.mixture.batches(epoch)):
            raise CxgError("an epoch has no sentence: raise the weights, or give shorter sentences")
        return batches

    def _epoch(self, deadline: float, track: Track) -> None:
        progress, settings = self.progress, self.settings
        batches = self._batches(progress.epoch)
        steps = range(progress.step, len(batches))
        processes = 1 if self.device.type == "cpu" else self.cores
        made = ahead(partial(self._parts, batches), steps, processes)
        saved = last = time.monotonic()
        for _, parts in zip(track(steps), made, strict=True):
            self._step(parts)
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

    def _parts(self, batches: list[Drawn], step: int) -> list[Part]:
        chance = Random(f"{self.settings.seed} {self.progress.epoch} {step}")
        torch.default_generator.manual_seed(chance.getrandbits(62))
        examples = self.mixture.examples(batches[step], chance)
        examples.sort(key=lambda each: len(each.gold.tokens))
        count = min(self.cores if self.device.type == "cpu" else 1, len(examples))
        parts = [examples[core::count] for core in range(count)]
        return [(self._collate(p), self.tutor.questions(p) if self.tutor else None) for p in parts]

    def _step(self, parts: list[Part]) -> None:
        progress, settings = self.progress, self.settings
        torch.manual_seed(hash((settings.seed, progress.epoch, progress.step)))
        for group in self.optimizer.param_groups:
            rising = (progress.done + 1e-4) / group["warm_up"]
            falling = (1 - progress.done) / (1 - ENCODER_WARM_UP)
            group["lr"] = group["peak"] * min(rising, 1, falling)
        backward(self._pool, self.network, self._loss, parts)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        progress.pieces += sum(len(batch.ids) for batch, _ in parts)

    def _loss(self, part: Part) -> torch.Tensor:
        batch, questions = part[0].to(self.device), part[1]
        if self.settings.masked:
            masked = torch.rand(len(batch.ids), generator=generator()) < self.settings.masked
            batch.ids[masked.to(self.device) & (batch.shapes > 0)] = self.splitter.mask
        with mixed_precision(self.device):
            if self.tutor and questions:
                batch = self.tutor.completed(batch, questions)
            losses: torch.Tensor = self.network(batch)
        loss = losses @ losses.new_tensor(LOSS_WEIGHTS) / self.settings.batch
        if not loss.isfinite():
            raise CxgError("training diverged: try a lower --rate, in a new folder")
        return loss

    def _collate(self, examples: list[Example]) -> Batch:
        return collate(examples, self.vocabulary, self.splitter)

    def _batch(self, examples: list[Example]) -> Batch:
        return self._collate(examples).to(self.device)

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


def _earlier(name: str | None, use: str, output: Path) -> Restored | None:
    if not name:
        return None
    if not (name.lower() in SHIPPED or Path(name).is_dir()):
        raise UsageError(f"cannot {use} {name!r}: give bundled, fast or a parser's folder")
    if (folder := parser_folder(name)).resolve() == output.resolve():
        raise UsageError(f"{output} is the parser to {use}, and would be overwritten")
    if is_large_teacher(folder):
        raise UsageError(f"cannot {use} the large teacher {name}: it is for cxg parser label")
    return restore(folder)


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
