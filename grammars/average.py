"""Move a student's weights part of the way back to those of the parser that it began from.

    python grammars/average.py STUDENT START SHARE OUTPUT

The two err in different places, and the student has forgotten some of what the other knew.
"""

import os
import sys
from itertools import islice
from pathlib import Path

import torch

from cxg.corpus import read_corpus
from cxg.parser.parsers import parser_folder
from cxg.parser.training.corpora import Example
from cxg.parser.training.examples import collate
from cxg.parser.training.export import export
from cxg.parser.training.network import Heads, Network
from cxg.parser.training.restoring import restore
from cxg.parser.training.vocabulary import Vocabulary

SAMPLE = 32  # sentences, to even out the encoder's outliers

student, start = (restore(parser_folder(name)) for name in sys.argv[1:3])
share, output = float(sys.argv[3]), Path(sys.argv[4])
vocabulary, splitter = Vocabulary([], {}, student.names), student.parser.splitter


def network_of(*parsers):
    """The last parser's weights, and an earlier one's for the names that it lacks."""
    heads = Heads(*map(len, vocabulary.names.values()))
    functions = torch.from_numpy(vocabulary.functions())
    network = Network(parsers[-1].encoder, heads, torch.zeros(len(functions), 1), functions, 0)
    for parser in parsers:
        parser.fill(network, vocabulary.ids)
    return network


network, earlier = network_of(student), network_of(student, start).state_dict()
network.load_state_dict({n: w.lerp(earlier[n], share) for n, w in network.state_dict().items()})
treebank = read_corpus(Path(os.environ["CXG_CORPORA"]) / "ewt/train.gold_conll.xz")
sample = collate([*map(Example.whole, islice(treebank, SAMPLE))], vocabulary, splitter)
output.mkdir(parents=True, exist_ok=True)
names = vocabulary.names | {"lexicon": vocabulary.lexicon}
export(network, sample, names, splitter.tokenizer, output)
