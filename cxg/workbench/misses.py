"""Why a search found nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from cxg.workbench.occurrences import Entry
from cxg.workbench.patterns import Pattern, refuse_a_slip
from cxg.workbench.vocabulary import Vocabulary


@dataclass
class Misses:
    """What the frames that came closest failed on."""

    conditions: Counter[str] = field(default_factory=Counter)
    named: Counter[str] = field(default_factory=Counter)  # of frames that fit all but the names
    reached: int = 0  # how many did
    is_hidden: bool = False
    is_recorded: bool = False

    def add_named(self, names: Iterable[str], entry: Entry) -> None:
        """Count a frame that fits the terms, and has these of the pattern's constructions."""
        self.named.update(names)
        self.reached += 1
        self.is_hidden |= entry.frameset.sentence.is_skeleton
        self.is_recorded |= entry.is_recorded

    def hint(
        self, text: str, pattern: Pattern, roleset: str, vocabulary: Vocabulary, others: int
    ) -> str | None:
        """`others` is how many frames would fit with any word. A plain slip is refused."""
        if pattern.lemma and not vocabulary.has(pattern.lemma):
            refuse_a_slip(text, vocabulary.constructions)
        words = [name for name in (pattern.lemma, roleset) if name]
        absent = [*map(vocabulary.absent_role, pattern.terms)]
        absent += map(vocabulary.absent_roleset, words)
        if any(absent):
            return " ".join(filter(None, absent))
        if others:
            which = " and ".join(words) or "that word"
            return f"No frame of {which} fits, but of other words’ frames {others:,} would."
        if self.reached:
            return self._lacked(pattern.constructions, bool(words or pattern.terms))
        for condition, _ in self.conditions.most_common(1):
            return f"Some frames have those roles, and most of them fail on {condition}"
        if pattern.ordered:
            more = " They must be all of its core roles, unless the pattern has ..."
            return "With a v, the roles must stand in that order." + more * pattern.closed
        return "No frame has all of that together." if pattern.terms else None

    def _lacked(self, names: tuple[str, ...], has_more: bool) -> str:
        if self.is_hidden:
            return "A skeleton hides the words that tell one construction from another."
        frame = "No frame" + " that fits the rest" * has_more
        if absent := [name for name in names if not self.named[name]]:
            kept = " A record of cxg keeps the names that it was written with." * self.is_recorded
            return f"{frame} has the construction {' or '.join(absent)}.{kept}"
        each = ", ".join(f"{self.named[name]:,} {name}" for name in names)
        together = "both" if len(names) == 2 else "all of"
        return f"{frame} has {together} {' and '.join(names)}. Apart, there are {each}."
