"""Training the highest layers and the heads of a parser above a large, frozen encoder.

A bridge leads from the encoder's features into those layers. It is solved for, to give what they
got from the parser's own lower layers, so the teacher starts with much of what the parser knows.
"""

import shutil
from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import Any

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor

from cxg.files import replacing
from cxg.parser.parsers import parser_folder
from cxg.parser.pieces import WINDOW, PieceSplitter
from cxg.parser.teacher.freezing import freeze
from cxg.parser.teacher.frozen import STEPS, FrozenEncoder, Words
from cxg.parser.teacher.senses import remember
from cxg.parser.training.cores import generator
from cxg.parser.training.corpora import Corpus, Example
from cxg.parser.training.examples import Batch
from cxg.parser.training.export import export_heads, finished
from cxg.parser.training.grafting import regression
from cxg.parser.training.graph import Graph
from cxg.parser.training.layers import Encoder, Layer, Linear
from cxg.parser.training.restoring import Restored
from cxg.parser.training.train import Training

SCALE = 0.4 / STEPS  # the bridge has ten times the inputs of a layer, and the same learning rate
HIDDEN = 0.15  # the share of the features that training hides
FITTING_SENTENCES = 1_500
SAMPLE = 16  # sentences of each corpus, to even out the encoder's outliers


class Bridged(Encoder):
    """The highest layers of an encoder, which read another's features in place of pieces."""

    def __init__(self, below: Encoder, layers: int, features: int) -> None:
        kept = [layer for layer in below.layers[-layers:] if isinstance(layer, Layer)]
        super().__init__(below.pieces.weight[:0], torch.zeros_like(below.positions.weight), kept)
        self.bridge = Linear(features, below.pieces.embedding_dim)

    def embedded(self, ids: Tensor, shapes: Tensor, positions: Tensor) -> Tensor:
        """What the first layer is given. `ids` are the features, as bytes."""
        scales = torch.tensor(SCALE)
        if torch.is_grad_enabled():  # a few masks serve all pieces, since drawing them is dear
            masks = (torch.rand(32, ids.shape[1], generator=generator()) >= HIDDEN) / (1 - HIDDEN)
            scales = (SCALE * masks)[torch.randint(len(masks), [len(ids)], generator=generator())]
        states: Tensor = self.bridge(ids.float().mul_(scales.to(ids.device))) + self.positions(
            positions
        )
        return states


class TopTraining(Training):
    """A run that writes a teacher. The encoder first reads all sentences, and goes on if killed."""

    def _adapted(self, encoder: Encoder, corpora: Sequence[Corpus]) -> Encoder:
        settings, chance = self.settings, Random(self.settings.seed)
        sentences = [[example.gold.tokens for example in each] for each, _ in corpora]
        sample = [words[:60] for each in sentences for words in chance.choices(each, k=SAMPLE)]
        freeze(settings.encoder, settings.layers, sample, self.folder)
        self.frozen = FrozenEncoder(self.folder)
        self.splitter = self.frozen.splitter
        self.frozen.read((w for each in sentences for w in each if self._fits(w)), self._pool.map)
        [rows] = self.frozen.features([["."]])
        return Bridged(encoder, settings.top, rows.shape[1])

    def _fits(self, words: Words) -> bool:
        return len(self.splitter(words).ids) <= WINDOW

    @torch.no_grad()
    def _graft(self, donor: Restored) -> None:
        assert self.settings.start
        shutil.copytree(
            parser_folder(self.settings.start), self.folder / "partner", dirs_exist_ok=True
        )
        (self.folder / "senses.npz").unlink(missing_ok=True)
        top, below, splitter = self.network.encoder, donor.encoder, donor.parser.splitter
        assert isinstance(top, Bridged)
        below.cut(len(below.layers) - len(top.layers), None)
        drawn = (example.gold.tokens for batch in self._first_examples() for example in batch)
        fitting = (words for words in drawn if len(splitter(words).ids) <= WINDOW)
        places = 10 * below.positions.weight  # as large as the features, or the ridge hides them
        inputs, outputs = [], []
        for words in islice(fitting, FITTING_SENTENCES):
            ours, theirs = _aligned(self.splitter, splitter, words)
            ids, shapes = map(torch.tensor, splitter(words)[:2])
            present = torch.ones(1, len(ids), dtype=torch.bool)
            outputs.append(below(ids, shapes, present, self.network.dropout)[theirs])
            features = torch.tensor(self.frozen.features([words])[0][ours])
            inputs.append(torch.cat([SCALE * features, places[theirs]], 1))
        weight, bias = regression(torch.cat(inputs), torch.cat(outputs))
        size = top.bridge.in_features
        top.bridge.load_state_dict({"weight": weight[:, :size], "bias": bias})
        top.positions.weight.copy_(places @ weight[:, size:].T)

    def _collate(self, examples: list[Example]) -> Batch:
        features = np.concatenate(self.frozen.features([each.gold.tokens for each in examples]))
        return super()._collate(examples)._replace(ids=torch.from_numpy(features))

    def _export(self, sample: Batch, names: dict[str, Any]) -> None:
        network, top = self.network, self.network.encoder
        assert isinstance(top, Bridged)
        graph = Graph(network, lambda: network.vectors(sample))
        graph.given(TensorProto.INT8, features=[1, "pieces", top.bridge.in_features])
        graph.given(TensorProto.INT64, positions=["pieces"])
        features = graph.op("Cast", "features", to=TensorProto.FLOAT)
        rows = graph.quantised(graph.op("Mul", features, np.float32(SCALE)))
        positions = graph.op("Gather", top.positions.weight, "positions")
        states = graph.op("Add", graph.linear(rows, top.bridge), positions)
        with replacing(self.folder / "top.onnx") as path:
            path.write_bytes(finished(graph, states, network))
        if not (self.folder / "senses.npz").exists():
            fitting = (
                e for each, _ in self.mixture.corpora for e in each if self._fits(e.gold.tokens)
            )
            remember(fitting, self.frozen, names["lexicon"], self.vocabulary.described)
        export_heads(network, names, self.folder)


def _aligned(one: PieceSplitter, other: PieceSplitter, words: Words) -> tuple[list[int], list[int]]:
    """The pieces of two splitters that stand for each other: the marks, and each word's ends."""
    ours, theirs = one(words).bounds, other(words).bounds
    firsts = list(zip(ours, theirs, strict=True))
    pairs = sorted({(0, 0), *firsts, *((a - 1, b - 1) for a, b in firsts)})
    return [a for a, _ in pairs], [b for _, b in pairs]
