"""Tensors and a JSON description in one safetensors file, which loads without running code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from cxg.errors import InputError
from cxg.files import replacing

VERSION = 1


def write(path: Path, kind: str, tensors: Mapping[str, Tensor], description: object) -> None:
    """Write a file of this kind, whole or not at all."""
    copies = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}
    text = json.dumps([VERSION, description], ensure_ascii=False, separators=(",", ":"))
    with replacing(path) as scratch:
        scratch.write_bytes(save(copies, {f"cxg neural {kind}": text}))


def read(path: Path, kind: str) -> tuple[dict[str, Tensor], Any]:
    """The tensors and the description in a file of this kind."""
    if not path.is_file():
        raise InputError(f"no neural {kind} here", path)
    try:
        with safe_open(path, "pt") as file:
            version, description = json.loads((file.metadata() or {})[f"cxg neural {kind}"])
            if version != VERSION:
                cause = f"a {kind} of format version {version}, but this cxg reads {VERSION}"
                raise InputError(f"{cause}: train it again, or use the cxg that wrote it", path)
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, description
    except (SafetensorError, KeyError, ValueError, TypeError) as error:
        raise InputError(f"not a whole {kind} from cxg neural train", path) from error
