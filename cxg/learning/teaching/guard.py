"""Whether a change harms what was right: the patch's examples, and what the grammar knows well.

Only sentences that have the words that the change asks for are comprehended again, so the time for
a lesson hardly grows with the number of examples.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from cxg.comprehension.engine import Engine
from cxg.constructions.construction import Construction, Kind
from cxg.errors import CxgError
from cxg.fcg.parts import Choice, Operator
from cxg.learning.teaching.examples import Example, forms
from cxg.learning.teaching.knowledge import SENSES, Knowledge
from cxg.learning.teaching.patching import Patched
from cxg.learning.teaching.scene import RARE, Scene
from cxg.parser.parsing import Parse, Parser

NO_TREE = (
    "the parser has no tree for the example: teach with one that makes trees, or with --parser"
    " gold:FILE, where a CoNLL-U file has the sentence in the same tokens"
)

_WORDED = ("word", "lemma", "headword", "marker", "string")


class Reach:
    """The sentences on which two engines may differ, if a lesson on these words parts them."""

    def __init__(self, before: Engine, after: Engine, words: Collection[str]) -> None:
        old, new = before.grammar.inventory, after.grammar.inventory
        changed = [c for name, c in new.items() if (was := old.get(name)) is not c and was != c]
        changed += [old[name] for name in old.keys() - new.keys()]
        weighed = [c for c in changed if c.kind is Kind.SENSE and c.name in old and c.name in new]
        linked = [new.get(n) for c in weighed for n in after.grammar.network.neighbours(c.name)]
        evoking = [c for c in linked if c and c.kind is Kind.LEXICAL]
        lemmas = [dict(c.form.units[c.form.evoker].words).get("lemma", "") for c in evoking]
        self.before, self.after, self.words = before, after, frozenset([*words, *lemmas]) - {""}
        self._cues = [] if weighed else [_cues(c) for c in changed if c.kind is not Kind.SENSE]

    def includes(self, tokens: Iterable[str]) -> bool:
        """Whether a sentence has all the words that one of the changed constructions asks for."""
        if self.after.grammar.trees.are_dependencies:  # then only its tree has a word's lemma
            return True
        words = frozenset[str]().union(*map(forms, tokens))
        return not words.isdisjoint(self.words) and any(
            not any(map(words.isdisjoint, cues)) for cues in self._cues or [[]]
        )


class Guard:
    """Parses each example once, and comprehends it under any engine."""

    def __init__(self, parser: Parser, knowledge: Knowledge) -> None:
        self._parser, self._knowledge = parser, knowledge
        self._parses: dict[tuple[str, ...], Sequence[Parse]] = {}
        self._last_broken: dict[tuple[str, ...], int] = {}  # what broke once is tried first

    def scene(self, engine: Engine, example: Example) -> Scene:
        """The example under this engine."""
        tokens = example.sentence.tokens
        if tokens not in self._parses:
            [self._parses[tokens]] = self._parser.parse([example.sentence])
        if not self._parses[tokens]:
            raise CxgError(f"{example.place}: {NO_TREE}")
        return Scene(engine, example, self._parses[tokens])

    def broken(self, patched: Patched, reach: Reach, taught: Example | None) -> Iterator[Example]:
        """The patch's examples that were right, and are no longer, but for the one being taught."""
        examples = [entry.example for entry in patched.book.entries]
        examples.sort(key=lambda each: -self._last_broken.get(each.sentence.tokens, 0))
        for each in examples:
            if not reach.includes(each.sentence.tokens) or (
                taught and each.subject == taught.subject
            ):
                continue
            if (
                not self.scene(reach.after, each).is_right
                and self.scene(reach.before, each).is_right
            ):
                self._last_broken[each.sentence.tokens] = len(examples)
                yield each

    def overruled(self, scene: Scene, reach: Reach, outweighed: int) -> Iterator[Example]:
        """What the grammar knows well of the scene's word, and would now get wrong.

        Only a sense that was seen no more often than `outweighed` may give way to another.
        """
        if scene.grammar.trees.are_dependencies:  # its examples are kept without their trees
            return
        particle = scene.word.particle.lemma if scene.word.particle else ""
        keeps_sense = scene.has_sense and scene.wanted
        least = RARE + 1 if keeps_sense else outweighed + 1
        senses = self._knowledge.senses(reach.words, particle, least)
        if keeps_sense:
            senses = {name: word for name, word in senses.items() if name == keeps_sense.roleset}
        for roleset, word in islice(senses.items(), SENSES):
            for each in self._knowledge.examples(roleset, word, reach.includes, reach.before):
                if each.subject != scene.example.subject and self._is_harmed(each, reach):
                    yield each

    def _is_harmed(self, example: Example, reach: Reach) -> bool:
        if (after := self.scene(reach.after, example)).is_right:
            return False
        before = self.scene(reach.before, example)
        return before.has_sense and not (after.has_sense and after.faults <= before.faults)


def _cues(construction: Construction) -> list[frozenset[str]]:
    """A sentence that it matches has a word from each of these."""
    return [
        frozenset([word.split()[0] for word in value.words])
        for _, path, operator, value in construction.parts.conditional
        if operator is Operator.IS and path[-1] in _WORDED
        if isinstance(value, Choice) and value.words and all(map(str.strip, value.words))
        if not value.classes
    ]
