"""The state of a training run, kept in its folder so that the run outlives a kill."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from cxg.errors import InputError
from cxg.files import replacing

FILE_NAME = "checkpoint.safetensors"
FINISHED = "finished_run"  # the key in parser.json that keeps a run from starting over


@dataclass
class Progress:
    """How far a run has come."""

    run: str  # a digest of the settings and the corpora
    epoch: int = 0
    step: int = 0  # within the epoch
    seconds: float = 0
    pieces: int = 0
    done: float = 0  # the share of the schedule


def save(
    path: Path, progress: Progress, network: nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    """Replace the checkpoint, whole or not at all."""
    moments = {
        f"{index}/{name}": value
        for index, state in optimizer.state_dict()["state"].items()
        for name, value in state.items()
    }
    with replacing(path) as scratch:
        save_file(
            network.state_dict() | moments, scratch, {"progress": json.dumps(asdict(progress))}
        )


def resume(
    folder: Path, run: str, network: nn.Module, optimizer: torch.optim.Optimizer
) -> Progress:
    """Restore the folder's checkpoint, if there is one."""
    path, names = folder / FILE_NAME, folder / "parser.json"
    if not path.exists():
        finished = names.exists() and f'"{FINISHED}":"{run}"'.encode() in names.read_bytes()
        return Progress(run, done=float(finished))
    try:
        with safe_open(path, "pt") as file:
            progress = Progress(**json.loads(file.metadata()["progress"]))
    except (SafetensorError, KeyError, TypeError) as error:
        raise InputError(
            "not a checkpoint that this cxg can go on from: remove it", path
        ) from error
    if progress.run != run:
        raise InputError("left by a run with another corpus or settings: remove it", path)
    tensors = load_file(path)
    network.load_state_dict({name: value for name, value in tensors.items() if "/" not in name})
    state = optimizer.state_dict()
    for key, value in tensors.items():
        index, slash, name = key.partition("/")
        if slash:
            state["state"].setdefault(int(index), {})[name] = value.clone()
    optimizer.load_state_dict(state)
    return progress
