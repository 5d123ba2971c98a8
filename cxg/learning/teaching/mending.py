"""Trying changes until an example is comprehended.

    word class ──▶ word, sense, link, weight or idiom ──▶ a construction for each wrong role

At each step the first candidate is taken that does its job, that enough examples speak for, and
that harms nothing. A wide one takes the place of the earlier statements that it makes needless.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from cxg.english.words import lemma
from cxg.errors import CxgError, InputError
from cxg.grammar.text.sets import CORRECTIONS, OVERRIDES
from cxg.learning.teaching import dependencies, roles
from cxg.learning.teaching.book import Entry, name_in
from cxg.learning.teaching.examples import Example, forms
from cxg.learning.teaching.guard import Guard, Reach
from cxg.learning.teaching.idioms import Idiom
from cxg.learning.teaching.patching import Patched
from cxg.learning.teaching.scene import RARE, Candidate, Change, Scene, outweighed
from cxg.learning.teaching.senses import sense_changes
from cxg.learning.teaching.word_classes import class_changes

LATEST = 7  # of the earlier examples that may agree with a change, so many are comprehended again

_OPENS_SET = re.compile(r"(?im)^\s*set\s")


class NotTaught(CxgError):
    """No change gives an example's analysis, or none that keeps the earlier examples right."""


class Mending:
    """Adds statements to the last lesson of a patch.

    The user's word stands in for evidence: for the `chosen` change, and for `settled` statements.
    """

    def __init__(
        self, guard: Guard, patched: Patched, chosen: Change | None, settled: Sequence[str]
    ) -> None:
        self._guard, self.patched, self._settled = guard, patched, settled
        self._chosen = chosen and chosen.learned
        self.changes: list[Change] = []
        self.notes: list[str] = []
        self.words = frozenset[str]()  # only a sentence that mentions one of these can change
        self.passed_over: dict[str, Change] = {}  # for narrower ones, by what they say
        self.overruled: list[Example] = []  # what the grammar knew, and the chosen change harms

    def mend(self, example: Example) -> None:
        """Make an example of the patch right."""
        scene = self._guard.scene(self.patched.engine, example)
        if scene.is_right and scene.has_sense:
            return
        token = example.sentence.tokens[scene.at]
        self.words |= {lemma(token, tag) for tag in ("NN", "NNS", "VBD", scene.word.label)}
        if not (in_dependencies := scene.grammar.trees.are_dependencies):
            scene = self._take(scene, class_changes(scene), optional=True)
        if not scene.has_sense:
            agreeing = [self._scene(entry) for entry in self._peers(scene)[-LATEST:]]
            scene = self._take(scene, sense_changes(scene, agreeing))
            is_form = self.changes[-1].kind == "idiom" and "\n" not in self.changes[-1].statement
            if is_form and (spare := Idiom(scene).in_any_tree()):
                faults = scene.faults
                works = Candidate(spare, lambda after: after.has_sense and after.faults <= faults)
                scene = self._take(scene, [works], optional=True)
        while scene.faults:
            scene = self._take(
                scene, (dependencies if in_dependencies else roles).role_changes(scene)
            )

    def _take(self, scene: Scene, candidates: Iterable[Candidate], optional: bool = False) -> Scene:
        obstacle, peers = None, self._peers(scene)
        for candidate in candidates:
            change = self._placed(candidate.change)
            is_granted = change.learned == self._chosen or change.statement in self._settled
            holders = [entry for entry in peers if _on_topic(entry, candidate)]
            against = 0 if is_granted else candidate.against
            most = len(holders[-LATEST:]) if scene.has_sense else len(peers) * bool(holders)
            self.passed_over.setdefault(change.learned, change)
            trial = against <= outweighed(1 + most) and self._tried(scene, change, candidate)
            if not trial:
                continue
            tried, after = trial
            # A sense has the support of all that agree, and a role of the lessons that it replaces.
            if scene.has_sense and against > RARE:
                most = len(self._needless(tried, holders[-LATEST:], candidate))
            if against > (weight := outweighed(1 + most * (candidate.against > RARE))):
                continue
            reach = Reach(self.patched.engine, tried.engine, self.words)
            overruled = self._guard.overruled(scene, reach, weight)
            broken = self._guard.broken(self.patched, reach, scene.example)
            if other := next(broken if is_granted else chain(broken, overruled), None):
                obstacle = obstacle or other
                continue
            if obstacle:
                self._note(f"a wider change would break {obstacle.place}: {obstacle}")
            if weight > RARE and (lost := next(self._guard.overruled(scene, reach, RARE), None)):
                self._note(f"your examples outweigh the grammar, and this no longer holds: {lost}")
            del self.passed_over[change.learned]
            self.overruled += overruled if change.learned == self._chosen else ()
            self.patched, self.words = tried, reach.words
            self.changes.append(change)
            is_wide = candidate.against > RARE or change.kind == "weight" or is_granted
            return self._pooled(holders, candidate, after) if is_wide else after
        if optional:
            return scene
        raise NotTaught(_failure(scene.example, obstacle))

    def _tried(
        self, scene: Scene, change: Change, candidate: Candidate
    ) -> tuple[Patched, Scene] | None:
        try:
            tried = self.patched.with_statement(change.statement)
        except InputError:  # as when the patch has this very form, under another weight
            return None
        after = self._guard.scene(tried.engine, scene.example)
        return (tried, after) if candidate.works(after) and tried.is_readable else None

    def _needless(
        self, tried: Patched, holders: Sequence[Entry], candidate: Candidate
    ) -> list[str]:
        """The earlier statements on a change's topic whose examples are right without them."""
        statements = [each for entry in holders for each in _on_topic(entry, candidate)]
        try:
            engine = tried.without(statements).engine if statements else tried.engine
        except InputError:
            return []
        right = [entry for entry in holders if self._guard.scene(engine, entry.example).is_right]
        return [each for entry in right for each in _on_topic(entry, candidate)]

    def _pooled(self, holders: Sequence[Entry], candidate: Candidate, scene: Scene) -> Scene:
        """Take back what a change has made needless."""
        if not (statements := self._needless(self.patched, holders, candidate)):
            return scene
        pooled = self.patched.without(statements)
        reach = Reach(self.patched.engine, pooled.engine, self.words)
        after = self._guard.scene(pooled.engine, scene.example)
        if not candidate.works(after) or any(self._guard.broken(self.patched, reach, None)):
            return scene
        self.patched = pooled
        count = f"{len(statements):,} earlier statement{'s' * (len(statements) > 1)}"
        self._note(f"this lesson is pooled with those that agree, and replaces {count}")
        return after

    def _peers(self, scene: Scene) -> list[Entry]:
        """The other lessons that give the same word the same roleset, or none."""

        def says(example: Example) -> object:
            length = example.predicate.end - example.predicate.start
            return example.frame and (example.frame.roleset, length)

        return [
            entry
            for entry in self.patched.book.entries
            if says(other := entry.example) == says(scene.example)
            and scene.word.lemma in forms(other.sentence.tokens[other.predicate.start])
            and other.subject != scene.example.subject
        ]

    def _placed(self, change: Change) -> Change:
        """A construction must not fall into a set that the user's own lines have opened."""
        header, *rest = change.statement.split("\n")
        if rest and _OPENS_SET.search(self.patched.book.text) and not header.endswith(OVERRIDES):
            return change._replace(statement="\n".join([f"{header} set={CORRECTIONS}", *rest]))
        return change

    def _scene(self, entry: Entry) -> Scene:
        return self._guard.scene(self.patched.engine, entry.example)

    def _note(self, note: str) -> None:
        self.notes += [note] * (note not in self.notes)


def _on_topic(entry: Entry, candidate: Candidate) -> list[str]:
    return [each for each in entry.statements if re.fullmatch(candidate.topic, name_in(each))]


def _failure(new: Example, old: Example | None) -> str:
    if not old:
        return f"{new.place}: found no change that gives this analysis: {new}"
    return (
        "two examples contradict each other: change the new one, or correct the earlier one"
        f"\n  {new.place}: {new}\n  {old.place}: {old}"
    )
