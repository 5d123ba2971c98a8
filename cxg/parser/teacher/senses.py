"""Annotated uses of words, as the frozen encoder saw them, to compare a new use with."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cxg.english.words import lemma
from cxg.files import replacing
from cxg.frames import Roleset
from cxg.parser.heads import Floats
from cxg.parser.lexicon import rolesets_of
from cxg.parser.teacher.frozen import FrozenEncoder
from cxg.parser.training.corpora import Example

NOUNS = ("NN", "NNS")
SIZE = 1024  # the highest features
NO_USE = 0.33  # a noun's likeness to a kind of use that no corpus has
SPREAD_USES = 30  # of each sense, to measure how uses vary within a sense
MOST_USES = 300  # of each sense: more of "be" and "have" only cost time
KINSHIP = 1.2  # what the verbs of a sense's class count for, against its own uses


def word_vectors(features: NDArray[np.int8], bounds: Sequence[int]) -> Floats:
    """For each word, the direction of its pieces' highest features."""
    return _unit(np.add.reduceat(features[:, -SIZE:].astype(np.float32), bounds)[:-1])


def remember(
    examples: Iterable[Example],
    encoder: FrozenEncoder,
    lexicon: Mapping[str, Sequence[str]],
    described: Mapping[str, Roleset],
) -> None:
    """Keep uses in the encoder's folder: of ambiguous words, and of nouns, framed or not."""
    names, vectors = [], []
    for gold, known, _ in examples:
        words, tree = gold.tokens, gold.sentence.tree
        evoked = {frame.evoking_token: frame.roleset for frame in gold}
        uses = [(at, name) for at, name in evoked.items() if rolesets_of(words[at], lexicon)[1:]]
        for at in known if tree else ():
            if tree and tree.tags[at] in NOUNS and rolesets_of(words[at], lexicon):
                uses.append((at, _noun(words[at], tree.tags[at], at in evoked)))
        found = word_vectors(encoder.features([words])[0], encoder.splitter(words).bounds)
        names += [name for _, name in uses]
        vectors.append(found[[at for at, _ in uses]].astype(np.float16))
    links = [(name, each) for name in described for each in _classes(described[name])]
    with replacing(encoder.folder / "senses.npz") as path, path.open("wb") as file:
        np.savez(
            file,
            names=np.array(names, str),
            vectors=np.concatenate(vectors),
            classes=np.array(links, str),
        )


def _classes(roleset: Roleset) -> list[str]:
    """Its VerbNet classes, where "give-13.1-1" counts as "give-13.1"."""
    return sorted({"-".join(name.split("-")[:2]) for name in roleset.verbnet})


class Uses:
    """What `remember` kept.

    Senses are compared after damping the directions in which uses of one sense differ, as by tense.
    """

    def __init__(self, folder: Path) -> None:
        rows = defaultdict(list)
        with np.load(folder / "senses.npz", allow_pickle=False) as kept:
            for row, name in enumerate(kept["names"].tolist()):
                rows[name].append(row)
            vectors = kept["vectors"].astype(np.float32)
            links = kept["classes"].tolist()
        senses = {name: vectors[own[:MOST_USES]] for name, own in rows.items() if " " not in name}
        self._nouns = {name: vectors[own] for name, own in rows.items() if " " in name}
        firsts = [uses[:SPREAD_USES] for uses in senses.values()]
        spread = np.concatenate([vectors[:0], *(uses - uses.mean(0) for uses in firsts)])
        sizes, directions = np.linalg.eigh(spread.T @ spread)
        self._damping = directions / np.sqrt(sizes + sizes.mean() + np.float32(1e-3))
        self._centre = vectors.sum(0) / max(len(vectors), 1)
        self._senses = {name: self._damped(uses) for name, uses in senses.items()}
        self._typical = {name: _unit(uses.mean(0)) for name, uses in self._senses.items()}
        self._kindred = _kindred(links, self._typical)

    def likeness(self, vector: Floats, rolesets: Sequence[str]) -> Floats:
        """For each roleset, the mean of the cosines to its nearest use and to its typical one.

        Its own few uses may be like the word by accident, as by having an object too. So the mean
        cosine to the other verbs of its VerbNet classes is added.
        """
        word = self._damped(vector)
        found = {
            name: ((self._senses[name] @ word).max() + self._typical[name] @ word) / 2
            for name in rolesets
            if name in self._senses
        }
        kinship = {name: self._kindred[name] @ word for name in rolesets if name in self._kindred}
        return _filled(found, rolesets) + np.float32(KINSHIP) * _filled(kinship, rolesets)

    def evoking(self, vector: Floats, noun: str, tag: str) -> float:
        """How much nearer a noun is to a use with a frame than to one without."""
        uses = (self._nouns.get(_noun(noun, tag, evokes)) for evokes in (True, False))
        framed, plain = (NO_USE if each is None else float((each @ vector).max()) for each in uses)
        return framed - plain

    def _damped(self, vectors: Floats) -> Floats:
        return _unit((vectors - self._centre) @ self._damping)


def _kindred(links: Sequence[Sequence[str]], typical: Mapping[str, Floats]) -> dict[str, Floats]:
    """For each roleset, the mean of the typical uses of other verbs that share a class with it."""
    members, kin = defaultdict[str, list[str]](list), defaultdict[str, set[str]](set)
    for name, verb_class in links:
        members[verb_class] += [name] * (name in typical)
    for name, verb_class in links:
        kin[name].update(other for other in members[verb_class] if _verb(other) != _verb(name))
    return {name: np.mean([typical[n] for n in sorted(own)], 0) for name, own in kin.items() if own}


def _verb(roleset: str) -> str:
    return roleset.rpartition(".")[0].partition("_")[0]


def _filled(found: Mapping[str, Any], rolesets: Sequence[str]) -> Floats:
    """A roleset of which nothing is known gets the mean of the others."""
    usual = sum(found.values()) / max(len(found), 1)
    return np.array([found.get(name, usual) for name in rolesets], np.float32)


def _noun(word: str, tag: str, evokes: bool) -> str:
    return f"{lemma(word, tag)} {'with' if evokes else 'without'} a frame"


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
    return units
