from dataclasses import replace

import pytest
import torch
from torch.nn import functional

from cxg.neural.layers import ConcatenatingBiLSTM, Dropout
from cxg.neural.network import Network, Predicate


def test_the_bilstm_agrees_with_running_each_sequence_alone():
    torch.manual_seed(0)
    stack = ConcatenatingBiLSTM(5, 3, layers=2, dropout=0)
    lengths = [4, 1, 17, 2]
    rows = torch.randn(sum(lengths), 5)
    expected = []
    for sequence in rows.split(lengths):
        for ahead, behind in zip(stack.forwards, stack.backwards, strict=True):
            outputs = ahead(sequence)[0], behind(sequence.flip(0))[0].flip(0)
            sequence = torch.cat([sequence, *outputs], -1)
        expected.append(sequence)
    torch.testing.assert_close(stack(rows, torch.tensor(lengths)), torch.cat(expected))


def test_the_split_projection_is_that_of_the_concatenated_pair(tiny):
    torch.manual_seed(0)
    network = Network(replace(tiny, distances=False), 8, []).eval()
    words = network.words([torch.randn(3, 8), torch.randn(4, 8)])
    weights = torch.cat([network.as_predicate.weight, network.as_argument.weight], 1)
    expected = []
    predicates = [Predicate.at(1, 4, first_row=3), Predicate.at(2, 3)]
    for row, start, end in predicates:
        pairs = torch.cat([words[row].expand(end - start, -1), words[start:end]], 1)
        projected = functional.linear(pairs, weights, network.as_predicate.bias)
        projected[row - start] += 1
        encoded = network.arguments(functional.silu(projected), torch.tensor([end - start]))
        expected.append(network.role(encoded))
    torch.testing.assert_close(network.pairs(words, predicates), torch.cat(expected))


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.2)(torch.ones(100_001))
    assert dropped.unique().tolist() == [0, 1.25]
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
