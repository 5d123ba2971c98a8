"""Putting a trained parser's heads on a new encoder.

New heads take thousands of steps to learn, and a step of a large encoder is dear. So the heads are
taken over, and the projections under them are solved for, to give the vectors that they expect.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from cxg.parser.bundled import BundledParser
from cxg.parser.pieces import WINDOW
from cxg.parser.training.corpora import Example
from cxg.parser.training.examples import Batch
from cxg.parser.training.network import Network

FITTING_PIECES = 24_000  # some ten rows for each input of a projection
RIDGE = 0.05  # a share of the inputs' median variance


@torch.no_grad()
def fit_projections(
    network: Network,
    donor: BundledParser,
    batches: Iterable[list[Example]],
    collate: Callable[[list[Example]], Batch],
) -> None:
    """Make the network's fence and word vectors as like the donor's as a linear map can."""
    given: list[tuple[Tensor, ...]] = []
    wanted: list[tuple[Tensor, ...]] = []
    pieces = 0
    for examples in batches:
        split = [donor.splitter(each.gold.tokens) for each in examples]
        if any(len(each.ids) > WINDOW for each in split):
            continue
        batch = collate(examples)
        given.append(tuple(states.cpu() for states in network.states(batch)))
        wanted += [tuple(map(torch.tensor, next(donor.encode([each])))) for each in split]
        if (pieces := pieces + len(batch.ids)) >= FITTING_PIECES:
            break
    for part, linear in enumerate((network.fence, network.word) if given else ()):
        inputs, outputs = (torch.cat([each[part] for each in rows]) for rows in (given, wanted))
        weight, bias = regression(inputs, outputs)
        linear.load_state_dict({"weight": weight, "bias": bias})


def regression(inputs: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor]:
    """The weight and bias of the linear layer that comes nearest to giving the outputs."""
    centre = inputs.mean(0)
    centred = (inputs - centre).numpy()
    scatter = torch.from_numpy(centred.T @ centred).double()  # NumPy sees that it is symmetric
    scatter.diagonal().add_(RIDGE * scatter.diagonal().median() + 1e-6)
    wanted = torch.from_numpy(centred.T @ outputs.numpy()).double()
    weight = torch.linalg.solve(scatter, wanted).T.float()
    return weight, outputs.mean(0) - weight @ centre
