"""A model: an encoder, the network above it and its inventories, and the file that holds them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from cxg.errors import InputError, UsageError
from cxg.files import DATA, StrPath
from cxg.neural import int8, storage
from cxg.neural.encoder import Encoder
from cxg.neural.inventory import Inventory
from cxg.neural.network import Decoder, Network
from cxg.neural.settings import Settings

FILE_NAME = "model.safetensors"
SHIPPED = DATA / "neural" / FILE_NAME


class Model(nn.Module):
    """An encoder and the network above it."""

    def __init__(self, settings: Settings, inventories: Sequence[Inventory]) -> None:
        super().__init__()
        self.settings, self.inventories = settings, list(inventories)
        self.encoder = Encoder(settings.encoder, settings.layers)
        self.encoder.requires_grad_(settings.fine_tune)
        decoders = [Decoder(settings, len(each.senses), each.tag_count) for each in inventories]
        self.network = Network(settings, self.encoder.size, decoders)

    def place(self, device: torch.device) -> "Model":
        """Move to the device for good."""
        if self.settings.int8 and not self.settings.fine_tune and int8.is_fast(device):
            self.encoder.quantise()
        return self.to(device)

    def trained_weights(self) -> dict[str, Tensor]:
        """All but the weights of a frozen encoder."""
        if self.settings.fine_tune:
            return self.state_dict()
        return self.network.state_dict(prefix="network.")

    def save(self, path: Path) -> None:
        """The network goes in half precision, which would lose what fine-tuning changes."""
        tensors = {
            name: tensor.half() if name.startswith("network.") else tensor
            for name, tensor in self.trained_weights().items()
        }
        storage.write(path, "model", tensors, self.description())

    def description(self) -> dict[str, object]:
        """What the file holds beside the tensors."""
        inventories = [asdict(inventory) for inventory in self.inventories]
        return {
            "settings": asdict(self.settings),
            "encoder": self.encoder.fingerprint,
            "inventories": inventories,
        }

    @classmethod
    def load(cls, path: StrPath | None = None, encoder: str | None = None) -> "Model":
        """From a model file or its folder. `encoder` says where its encoder is now."""
        file = SHIPPED if path is None else Path(path)
        file = file / FILE_NAME if file.is_dir() else file
        tensors, description = storage.read(file, "model")
        try:
            settings = Settings(**description["settings"])
            inventories = [Inventory(**fields) for fields in description["inventories"]]
            fingerprint = description["encoder"]
        except (KeyError, TypeError) as error:
            raise InputError("the model's description is damaged", file) from error
        model = cls(replace(settings, encoder=encoder or settings.encoder), inventories)
        if model.encoder.fingerprint != fingerprint:
            raise UsageError(
                f"{model.settings.encoder} has other weights than the {settings.encoder}"
                " that the model was trained on"
            )
        if _shapes(tensors) != _shapes(model.trained_weights()):
            raise InputError("the model's weights do not fit its description", file)
        model.load_state_dict(tensors, strict=False)
        return model.eval()


def _shapes(tensors: dict[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}
