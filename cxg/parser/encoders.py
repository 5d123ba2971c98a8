"""How a pretrained encoder is fetched, for a parser and for the neural backend alike."""

from pickle import UnpicklingError
from typing import Any

# Of the encoders that cxg names itself, so that a change upstream changes no result.
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
}


def source_options(name: str) -> dict[str, Any]:
    """Options for any `from_pretrained`: the pinned revision, and none of the model's own code."""
    return {"revision": REVISIONS.get(name, "main"), "trust_remote_code": False}


def load_weights(name: str, **options: Any) -> Any:
    """The model in 32 bits, however it was saved. Of a .bin file, only tensors are read."""
    import torch
    from safetensors import SafetensorError
    from transformers import AutoModel

    try:
        return AutoModel.from_pretrained(name, dtype=torch.float32, weights_only=True, **options)
    except (UnpicklingError, EOFError, SafetensorError) as error:
        raise ValueError("its weights are damaged, or hold more than tensors") from error


def quieten_transformers() -> None:
    """No progress bars, and no reports on the parts of a model that we leave out."""
    import logging

    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
