"""The tags, phrase labels, roles and rolesets that a parser learns to choose among."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from cxg.english.words import lemma
from cxg.frames import FrameSet
from cxg.parser.heads import Ints
from cxg.parser.lexicon import lemmas, rolesets_of
from cxg.parser.pieces import PieceSplitter
from cxg.sentence import Tree

if TYPE_CHECKING:
    from cxg.frames import Roleset

MIN_ROLE_COUNT = 5
NUMBERED = tuple(f"ARG{number}" for number in range(6))
# Of a numbered role: nothing is known, the roleset lacks it, or the frame files' function tag.
FUNCTIONS = ("", *"- PAG PPT GOL PRD MNR LOC DIR VSP EXT COM CAU PRP".split())  # noqa: SIM905
SENSE_NUMBERS = ("01", "02", "03", "LV")


class Vocabulary:
    """Names by kind, their numbers, and a lexicon from lemmas to rolesets.

    It has those of the corpus, of the frame files, and of the `earlier` parsers' parser.json.
    """

    def __init__(
        self,
        corpus: Sequence[FrameSet],
        described: "Mapping[str, Roleset]",
        *earlier: Mapping[str, Any],
    ) -> None:
        self.described = described
        senses: defaultdict[str, set[str]] = defaultdict(set)
        for form, names in (row for each in earlier for row in each.get("lexicon", {}).items()):
            senses[form].update(names)
        for name, roleset in described.items():
            for alias in (name.rpartition(".")[0], *(alias for alias, _ in roleset.aliases)):
                senses[alias.partition("_")[0]].add(name)
        guesses = set()  # in the lexicon, a teacher's guess would pass for a real roleset
        for gold in corpus:
            tree = gold.sentence.tree
            for frame in gold:
                word = gold.tokens[frame.evoking_token]
                if frame.guessed:
                    guesses.add(frame.roleset)
                elif not any(frame.roleset in senses.get(form, ()) for form in lemmas(word)):
                    tag = tree.tags[frame.evoking_token] if tree else "NN"
                    senses[lemma(word, tag)].add(frame.roleset)
        self.lexicon = {form: sorted(senses[form]) for form in sorted(senses)}
        trees = [gold.sentence.tree for gold in corpus if gold.sentence.tree]
        roles = Counter(role.label for gold in corpus for frame in gold for role in frame.roles)
        found = {
            "tags": {tag for tree in trees for tag in tree.tags},
            "labels": {chain for tree in trees for chain in chains(tree).values()},
            "roles": {"", *(role for role in roles if roles[role] >= MIN_ROLE_COUNT)},
            "rolesets": guesses.union(*senses.values()),
        }
        self.names = {
            kind: sorted(own.union(*(each.get(kind, ()) for each in earlier)))
            for kind, own in found.items()
        }
        self.ids = {kind: {n: i for i, n in enumerate(names)} for kind, names in self.names.items()}

    def sizes(self) -> list[int]:
        """How many rows each kind takes in a network's heads."""
        return [max(len(names), 1) for names in self.names.values()]

    def rivals(self, word: str, roleset: str) -> list[str]:
        """The other rolesets that the word could have evoked."""
        return [name for name in rolesets_of(word, self.lexicon) if name != roleset]

    def functions(self) -> Ints:
        """For each roleset and role, the number of the role's function there."""
        table = np.zeros((len(self.names["rolesets"]), len(self.names["roles"])), np.intp)
        for name, roleset in self.described.items():
            for label in self.ids["roles"].keys() & NUMBERED:
                function = roleset.functions.get(label, "-")
                place = self.ids["rolesets"][name], self.ids["roles"][label]
                table[place] = FUNCTIONS.index(function) if function in FUNCTIONS else 0
        return table

    def descriptions(self, splitter: PieceSplitter, embeddings: Tensor) -> Tensor:
        """For each roleset, what its name and the frame files say of it, as a vector."""
        if not self.names["rolesets"]:
            return torch.zeros(0, 1)
        embeddings = torch.nn.functional.normalize(embeddings - embeddings.mean(0))
        meanings, roles, kinds = [], [], []
        for name in self.names["rolesets"]:
            stem, _, number = name.rpartition(".")
            roleset = self.described.get(name)
            own_roles = roleset.roles if roleset else {}
            meanings.append(f"{stem.replace('_', ' ')} {roleset.description if roleset else ''}")
            roles.append(" ".join(own_roles.values()))
            classes = {word_class for _, word_class in roleset.aliases} if roleset else set()
            kinds.append(
                [number == each for each in SENSE_NUMBERS]
                + [each in classes for each in ("v", "n", "adj")]
                + [label in own_roles for label in NUMBERED]
                + ["_" in stem, len(number) > 2]
            )

        def embedded(texts: list[str]) -> Tensor:
            bags = [[i for w in text.split() for i in splitter.word(w)[0]] for text in texts]
            ids = torch.tensor([i for bag in bags for i in bag], dtype=torch.long)
            offsets = torch.tensor([0, *map(len, bags)]).cumsum(0)[:-1]
            means = torch.nn.functional.embedding_bag(ids, embeddings, offsets)
            return torch.nn.functional.normalize(means - means.mean(0))

        return torch.cat([2 * embedded(meanings), embedded(roles), torch.tensor(kinds).float()], 1)


def chains(tree: Tree) -> dict[tuple[int, int], str]:
    """Each span's labels from the top down, as in "S VP"."""
    found: dict[tuple[int, int], str] = {}
    for label, start, end in tree.phrases:
        found[start, end] = f"{found.get((start, end), '')} {label}".strip()
    return found
