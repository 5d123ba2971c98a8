"""The training loop of the bundled parser."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from cxg.errors import CxgError, InputError
from cxg.files import replacing
from cxg.frames import FrameSet
from cxg.parser.pieces import WINDOW, PieceSplitter
from cxg.parser.training.examples import BATCH_PIECES, Example, Vocabulary, collate, epoch_batches
from cxg.parser.training.export import export
from cxg.parser.training.network import Heads, Network

WARM_UP = 0.05
ENCODER_RATE = 3e-4
HEAD_RATE = 2e-3
LOSS_WEIGHTS = torch.tensor([1.0, 1.0, 0.5, 0.7, 0.5])  # chart, tags, evoking, roles, senses


@dataclass(frozen=True)
class Settings:
    encoder: str
    layers: int
    epochs: int
    seed: int


def train(
    corpus: Iterable[FrameSet],
    folder: Path,
    settings: Settings,
    track: Callable[[Sequence[list[Example]]], Iterable[list[Example]]] = iter,
) -> Iterator[int]:
    """Train a parser, yielding each epoch's number once `folder` holds the parser so far.

    A checkpoint stays in the folder until the end, and the same call goes on from it.
    """
    torch.manual_seed(settings.seed)
    try:
        bert = AutoModel.from_pretrained(settings.encoder)
        splitter = PieceSplitter(AutoTokenizer.from_pretrained(settings.encoder).backend_tokenizer)
    except (OSError, ValueError) as error:
        raise CxgError(f"cannot load the encoder {settings.encoder}: {error}") from error
    if bert.config.model_type != "bert":
        raise CxgError(f"{settings.encoder} is not a BERT encoder")
    usable = [
        (gold, gold.sentence.tree)
        for gold in corpus
        if gold.sentence.tree
        and not gold.sentence.is_skeleton
        and len(splitter(gold.tokens).ids) <= WINDOW
    ]
    if not usable:
        raise CxgError("the corpus has no sentence with both words and a tree")
    vocabulary = Vocabulary(usable, splitter)
    examples = [vocabulary.example(*pair) for pair in usable]
    heads = Heads(*(max(len(names), 1) for names in vocabulary.names.values()))
    network = Network(bert, settings.layers, heads)
    optimizer = _optimizer(network)

    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = folder / "checkpoint.safetensors"
    run = hashlib.sha256(repr((settings, [gold.text for gold, _ in usable])).encode()).hexdigest()
    for epoch in range(_resume(checkpoint, run, network, optimizer), settings.epochs):
        torch.manual_seed(settings.seed + epoch)
        batches = epoch_batches(examples, settings.seed + epoch)
        for number, batch in enumerate(track(batches)):
            done = (epoch + (number + 0.5) / len(batches)) / settings.epochs
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
                losses = network(collate(batch, splitter.mask))
            torch.autograd.backward(losses @ LOSS_WEIGHTS / BATCH_PIECES)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
        export(network, vocabulary.names, splitter.tokenizer, folder)
        _save(checkpoint, {"run": run, "epochs": str(epoch + 1)}, network, optimizer)
        yield epoch + 1
    checkpoint.unlink()


def _optimizer(network: Network) -> torch.optim.Optimizer:
    new = [network.heads, network.fence, network.word, network.shapes]
    fresh = dict.fromkeys(weight for module in new for weight in module.parameters())
    pretrained = [w for w in network.parameters() if w.requires_grad and w not in fresh]
    groups = [
        {"params": pretrained, "peak": ENCODER_RATE},
        {"params": list(fresh), "peak": HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _save(
    path: Path, run: dict[str, str], network: Network, optimizer: torch.optim.Optimizer
) -> None:
    moments = {
        f"{index}/{name}": value
        for index, state in optimizer.state_dict()["state"].items()
        for name, value in state.items()
    }
    with replacing(path) as scratch:
        save_file(network.state_dict() | moments, scratch, run)


def _resume(path: Path, run: str, network: Network, optimizer: torch.optim.Optimizer) -> int:
    """Restore a checkpoint, if there is one, and give the number of epochs that it has done."""
    if not path.exists():
        return 0
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    if metadata["run"] != run:
        raise InputError("left by a run with another corpus or settings: remove it", path)
    tensors = load_file(path)
    network.load_state_dict({name: value for name, value in tensors.items() if "/" not in name})
    state = optimizer.state_dict()
    for key, value in tensors.items():
        index, slash, name = key.partition("/")
        if slash:
            state["state"].setdefault(int(index), {})[name] = value
    optimizer.load_state_dict(state)
    return int(metadata["epochs"])
