"""Where torch trains, and in what precision."""

import torch

from cxg.errors import UsageError


def find_device(name: str | None = None) -> torch.device:
    """The device of that name. Without one, a GPU if there is one."""
    try:
        device = torch.device((name or ("cuda" if torch.cuda.is_available() else "cpu")).lower())
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise UsageError(f"no device {name!r} here: try cpu, cuda, cuda:1 or mps") from error
    return device


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it: elsewhere it is emulated, and far slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        tells = device.type == "cpu" and hasattr(torch.cpu, "get_capabilities")  # new torch only
        native = tells and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
