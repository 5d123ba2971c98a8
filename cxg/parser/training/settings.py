"""How a parser is trained, and the presets."""

import math
from dataclasses import dataclass, replace
from typing import Any

from cxg.errors import UsageError


@dataclass(frozen=True)
class Settings:
    """The defaults train a small parser on a treebank alone."""

    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    layers: int = 6  # the lowest of the encoder's
    epochs: int = 12
    seed: int = 0
    minutes: float | None = None  # the schedule's length, in place of `epochs`
    start: str | None = None  # a parser to go on from, in place of `encoder`
    heads: str | None = None  # a parser whose heads are put on `encoder`
    teacher: str | None = None  # a parser that fills in whatever each batch leaves unknown
    width: int | None = None  # of each layer's feed-forward part, if less than the encoder's
    frozen: int = 0  # the lowest layers, which stay as they are
    top: int = 0  # the highest layers of `start`, which are trained above all of `encoder`, frozen
    batch: int = 640  # pieces
    rate: float = 3e-4  # the encoder's, at its peak
    head_rate: float = 2e-3
    dropout: float = 0.1
    masked: float = 0.06  # the share of pieces hidden, so that the network leans on context
    recased: float = 0.08  # the share of sentences put in another letter case
    reworded: float = 0.08  # and that of headlines and imperatives
    trim: bool = False  # of sentences without trees, keep only rare rolesets and their surroundings


PRESETS = {
    "small": Settings(),
    "teacher": Settings(
        "FacebookAI/roberta-base",
        heads="bundled",
        layers=8,
        epochs=2,
        frozen=3,
        batch=360,
        rate=1e-4,
        head_rate=8e-4,
        dropout=0.05,
        masked=0,
        recased=0.05,
        reworded=0,
        trim=True,
    ),
    "large": Settings(
        "FacebookAI/roberta-large",
        start="bundled",
        layers=20,
        top=3,
        epochs=3,
        head_rate=1e-3,
        masked=0,
        recased=0,
        reworded=0,
    ),
    "full": Settings(
        "FacebookAI/roberta-large",
        heads="bundled",
        layers=24,
        epochs=1,
        batch=3000,
        rate=3e-5,
        head_rate=5e-4,
        masked=0.01,
        recased=0.05,
        reworded=0.05,
    ),
    "student": Settings(
        start="bundled", epochs=1, width=1024, rate=2e-4, head_rate=1e-3, dropout=0.03, masked=0.02
    ),
    "fast": Settings(
        start="bundled", layers=3, epochs=2, width=768, head_rate=1e-3, dropout=0.02, masked=0.02
    ),
}


def choose_settings(preset: str, **options: Any) -> Settings:
    """A preset, with the options that are not None in place of its own.

    >>> choose_settings("fast", layers=2, width=None).width
    768
    """
    if preset.lower() not in PRESETS:
        raise UsageError(f"the preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    given = {name: value for name, value in options.items() if value is not None}
    stacked = PRESETS[preset.lower()].top  # a parser's layers go on an encoder's
    if stacked and (unfit := given.keys() & {"heads", "frozen", "width", "teacher"}):
        raise UsageError(f"the preset {preset} takes no --{min(unfit)}")
    clashes = [] if stacked else [("encoder", "start"), ("heads", "start")]
    for one, other in (*clashes, ("epochs", "minutes")):
        if one in given and other in given:
            raise UsageError(f"give --{one} or --{other}, not both")
    for name in ("minutes", "rate"):
        if not 0 < given.get(name, 1) < math.inf:
            raise UsageError(f"--{name} must be a number above 0, not {given[name]}")
    if "encoder" in given and not stacked:
        given["start"] = None
    if given.get("heads", "").lower() == "none":
        given["heads"] = None
    if given.get("heads") and "encoder" not in given and PRESETS[preset.lower()].start:
        raise UsageError(f"the preset {preset} starts from a parser: give --encoder with --heads")
    settings = replace(PRESETS[preset.lower()], **given)
    if settings.frozen > settings.layers:
        raise UsageError(
            f"cannot freeze {settings.frozen} of {settings.layers} layers: see --frozen"
        )
    return settings
