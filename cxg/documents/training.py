"""Train the rankers on annotated documents: python -m cxg.documents.training GUM [LITBANK]

Each parser's ranker learns from the mentions that the bundled grammar finds in raw text. The pair
network learns from guesses for documents that the guessing network has not seen, as in use.
"""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cxg.comprehension.given import GivenFrames
from cxg.documents import ranker
from cxg.documents.memory import Memory
from cxg.documents.notes import MARKS, Note, Noter, described
from cxg.documents.pronouns import Question
from cxg.documents.ranker import AGREEMENTS, PLAIN, TYPES
from cxg.documents.reading import read
from cxg.english import prose
from cxg.english.text import tokenise
from cxg.files import read_lines
from cxg.frames import FrameSet, Record
from cxg.grammar import storage
from cxg.parser.bundled import BundledParser
from cxg.parser.heads import Floats
from cxg.parser.parsers import SHIPPED, parsed, parser_folder
from cxg.parser.parsing import Parser

FOLDS = 3
MOST_PARTIAL = 30  # documents in which, as in LitBank, only people and places are annotated
_PRONOUNS = {"he his him": 0, "she her": 1, "it its": 2, "they their them": 3}
_AGREEMENT = {word: place for words, place in _PRONOUNS.items() for word in words.split()}


class Document(NamedTuple):
    """A text as the grammar found it, with what annotators say of each mention."""

    framesets: list[FrameSet]
    notes: list[Note]
    rows: Floats
    labels: Floats  # for each output of the first network, whether it may be right
    entities: dict[int, int]  # by the character at which a mention's head starts
    is_complete: bool  # all mentions are annotated, and not only people and places


def document(gold: Record, given: GivenFrames, parser: Parser) -> Document:
    """Find an annotated text's mentions, and lay its annotations over them."""
    noter, rows, framesets = Noter(given.derenderer.stages), [], []
    sentences = [(at, tokenise(text)) for at, text in prose.sentences([gold["text"]])]
    for (offset, sentence), parses in parsed(parser, sentences, lambda pair: pair[1]):
        frameset = FrameSet(sentence, extras={"offset": offset})
        structures = [each.structure for each in given(frameset, parses)]  # mentions need no frames
        [notes] = noter.notes([sentence], [structures])
        rows += [described(notes.mentions, structures, True)] if notes.mentions else []
        framesets.append(replace(frameset, _notes=notes))
    placed = [(f.extras["offset"], note) for f in framesets for note in f._notes.mentions]
    matches = [_annotated(gold["mentions"], at, note) for at, note in placed]
    pairs = list(zip(placed, matches, strict=True))
    is_complete = _is_complete(gold)
    labels = [_labels(gold, is_complete, note, match) for (_, note), match in pairs]
    entities = {at + n.head.start_char: m["entity"] for (at, n), m in pairs if m and not n.members}
    entities |= {-at - n.span.end_char: m["entity"] for (at, n), m in pairs if m and n.members}
    arrays = np.concatenate(rows), np.array(labels, np.float32)
    return Document(framesets, [n for _, n in placed], *arrays, entities, is_complete)


def _is_complete(gold: Record) -> bool:
    return any(mention["type"] == "abstract" for mention in gold["mentions"])


def _annotated(mentions: Sequence[Record], offset: int, note: Note) -> Record | None:
    """The annotated mention with this head. Where heads are not marked, with this span."""
    start, end = offset + note.head.start_char, offset + note.head.end_char
    span = [offset + note.span.start_char, offset + note.span.end_char]
    fitting = [
        each
        for each in mentions
        if (
            start <= each["head"][0] < end
            if "head" in each and not note.members
            else each["span"] in (span, [start, end], [span[0], end])
        )
    ]
    fitting.sort(key=lambda each: abs(each["span"][0] - start) + abs(each["span"][1] - span[1]))
    covering = [each for each in fitting if each["span"][1] >= end]
    return next(iter(covering or fitting), None)


def _labels(gold: Record, is_complete: bool, note: Note, mention: Record | None) -> list[float]:
    """A group of outputs that are all 1 teaches nothing, and nor does a -1 for the last two."""
    if not mention:
        return [1.0] * (len(TYPES) + len(AGREEMENTS)) + [-1, 0 if is_complete else -1]
    chain = [each for each in gold["mentions"] if each["entity"] == mention["entity"]]
    said = [_AGREEMENT.get(gold["text"][slice(*each["span"])].lower()) for each in chain]
    type = mention["type"] if mention["type"] in TYPES else "other"
    agreements = {place for place in said if place is not None}
    if note.features.get("number") == "plural":
        agreements = {3}
    agreements = agreements or {"person": {0, 1, 3}, "organization": {2, 3}}.get(type, {2})
    place = chain.index(mention)
    return [
        *[type == each for each in TYPES],
        *[each in agreements for each in range(len(AGREEMENTS))],
        any(each is not None for each in said[place + 1 : place + 2]) if is_complete else -1,
        any(each["kind"] in ("name", "noun") for each in chain[:place]) if is_complete else -1,
    ]


def _fitted(
    rows: Tensor,
    shape: tuple[int, int],
    loss: Callable[[nn.Module, Tensor], Tensor],
    examples: int,
    epochs: int,
    dropout: float,
) -> dict[str, Floats]:
    """A network with so many hidden units and outputs. `loss` gets the places of a batch."""
    mean, spread = rows.mean(0), rows.std(0).clamp(min=0.3)
    first, second = nn.Linear(rows.shape[1], shape[0]), nn.Linear(*shape)
    network = nn.Sequential(_Scaled(mean, spread), nn.Dropout(dropout), first, nn.ReLU(), second)
    size = max(32, examples // 150)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    steps = epochs * -(-examples // size)
    rate = 3e-3 if dropout > 0.1 else 1e-2
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
    for _ in range(epochs):
        for batch in torch.randperm(examples).split(size):  # type: ignore[no-untyped-call]
            optimiser.zero_grad()
            loss(network, batch).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
    weight = first.weight / spread
    layers = {"0": weight.T, "0.bias": first.bias - weight @ mean}
    layers |= {"1": second.weight.T, "1.bias": second.bias}
    return {name: np.ascontiguousarray(each.detach().numpy()) for name, each in layers.items()}


class _Scaled(nn.Module):
    def __init__(self, mean: Tensor, spread: Tensor) -> None:
        super().__init__()
        self.mean, self.spread = mean, spread

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.spread


def _among(scores: Tensor, right: Tensor) -> Tensor:
    """The loss where any of several answers is right."""
    return scores.logsumexp(-1) - scores.masked_fill(right == 0, -1e4).logsumexp(-1)


def _guesser(documents: Sequence[Document], width: int | None) -> dict[str, Floats]:
    rows = torch.from_numpy(np.concatenate([each.rows[:, :width] for each in documents]))
    labels = torch.from_numpy(np.concatenate([each.labels for each in documents]))
    weights = torch.tensor([1.0 + 2 * bool(n.name) for each in documents for n in each.notes])

    def loss(network: nn.Module, batch: Tensor) -> Tensor:
        scores, right, types = network(rows[batch]), labels[batch], len(TYPES)
        total = _among(scores[:, :types], right[:, :types])
        total = total + _among(scores[:, types:-2], right[:, types:-2])
        both = nn.functional.binary_cross_entropy_with_logits(
            scores[:, -2:], right[:, -2:].clamp(min=0), (right[:, -2:] >= 0).float()
        )
        return (total * weights[batch]).mean() + both

    layers = _fitted(rows, (64, labels.shape[1]), loss, len(rows), 5, 0.0 if width else 0.3)
    return {f"mention.{name}": each for name, each in layers.items()}


def _questions(document: Document) -> Iterator[tuple[list[list[float]], list[bool]]]:
    """Each pronoun's pairs, and which are right, when all earlier pronouns were resolved well."""
    asked = []

    def oracle(question: Question) -> list[float]:
        own = document.entities.get(question.pronoun.head, -1)
        right = [
            own in (document.entities.get(each.head), document.entities.get(-each.end))
            for each in question.candidates
        ]
        if question.pronoun.kind == "pronoun":
            asked.append((question.pairs, right))
        return [float(any(right) and place == right.index(True)) for place in range(len(right))]

    for _ in read(document.framesets, Memory(), oracle):
        pass
    yield from asked


def _weigher(questions: Sequence[tuple[list[list[float]], list[bool]]]) -> dict[str, Floats]:
    pairs = [torch.tensor(each, dtype=torch.float32) for each, _ in questions]
    padded = nn.utils.rnn.pad_sequence(pairs, batch_first=True)
    rights = [torch.tensor([not any(right), *right]) for _, right in questions]
    right = nn.utils.rnn.pad_sequence(rights, batch_first=True)
    absent = torch.arange(padded.shape[1]) >= torch.tensor([len(each) for each in pairs])[:, None]

    def loss(network: nn.Module, batch: Tensor) -> Tensor:
        scores = network(padded[batch])[..., 0].masked_fill(absent[batch], -1e4)
        return _among(nn.functional.pad(scores, (1, 0)), right[batch]).mean()

    layers = _fitted(torch.cat(pairs), (32, 1), loss, len(pairs), 10, 0.05)
    return {f"pair.{name}": each for name, each in layers.items()}


def train(documents: Sequence[Document], with_vectors: bool) -> dict[str, Floats]:
    """Both networks' weights."""
    torch.manual_seed(0)
    width, questions = None if with_vectors else MARKS, []
    for fold in range(FOLDS):
        others = [each for place, each in enumerate(documents) if place % FOLDS != fold]
        guesser = ranker.Ranker("", _guesser(others, width))
        for each in documents[fold::FOLDS]:
            for note, guess in zip(each.notes, guesser.guesses(each.rows[:, :width]), strict=True):
                note.guess = guess
            questions += [
                (pairs, right)
                for pairs, right in _questions(each)
                if each.is_complete or any(right)
            ]
    return _guesser(documents, width) | _weigher(questions)


def save(name: str, parser: str, weights: dict[str, Floats]) -> None:
    """Write a ranker where cxg finds it, with the fingerprint of its parser."""
    halves = {key: each.astype(np.float16) for key, each in weights.items()}
    np.savez_compressed(ranker.FOLDER / f"{name}.npz", allow_pickle=False, parser=parser, **halves)


def main() -> None:
    """Train a ranker for each parser, and the plain one."""
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("corpora", nargs="+", help="documents with mentions, in JSON Lines")
    options.add_argument(
        "--parser", action="append", help="a name or folder; by default all shipped"
    )
    given = options.parse_args()
    golds = [json.loads(line) for path in given.corpora for _, line in read_lines(path)]
    partial = [gold for gold in golds if not _is_complete(gold)][:MOST_PARTIAL]
    golds = [gold for gold in golds if _is_complete(gold)] + partial
    folders = {Path(each).name: parser_folder(each) for each in given.parser or SHIPPED}
    written = GivenFrames(storage.bundled_written())
    torch.set_num_threads(1)
    for name, folder in folders.items():
        parser = BundledParser(folder)
        documents = [document(gold, written, parser) for gold in golds]
        save(name, ranker.fingerprint(parser.heads), train(documents, True))
        if name == "bundled":
            save(PLAIN, "", train(documents, False))


if __name__ == "__main__":
    main()
