"""What became of every row and sentence of a run, so that none vanishes uncounted.

A worker gives its chunk's outcomes, with a list for each row. The first list belongs to the row
that the chunk before ended in. A sentence that is from no table is a row by itself.

>>> tally = Tally()
>>> tally.add([[], ["event"], ["no event"]])
>>> tally.add([["event"], ["language de"], ["empty"]])
>>> tally.account("rows")
'4 rows: 2 with events, 1 in another language, 1 empty'
>>> tally.languages
Counter({'de': 1})
"""

from collections import Counter
from collections.abc import Iterable

from cxg.events.event import events
from cxg.frames import FrameSet

Outcomes = list[list[str]]

_ROWS = {  # a row counts under the first of these that one of its sentences has
    "event": "with events",
    "refused": "refused",
    "language": "in another language",
    "no event": "without events",
    "empty": "empty",
}


def outcomes(framesets: Iterable[FrameSet], continuing: Iterable[bool]) -> Outcomes:
    """`continuing` says of each sentence whether it is in the row of the one before."""
    rows: Outcomes = [[]]
    for frameset, continues in zip(framesets, continuing, strict=True):
        if not continues:
            rows.append([])
        rows[-1] += [_outcome(frameset), *["cut"] * ("pieces" in frameset.extras)]
    return rows


def _outcome(frameset: FrameSet) -> str:
    if frameset.error:
        return "refused"
    if language := frameset.extras.get("language"):
        return f"language {language}"
    if any(events(frameset)):
        return "event"
    return "no event" if frameset.text.strip() else "empty"


class Tally:
    """Counts of `sentences` by outcome, of their `languages`, and of rows."""

    def __init__(self) -> None:
        self.sentences, self.languages = Counter[str](), Counter[str]()
        self._rows = Counter[str]()
        self._last: set[str] = set()  # the outcomes so far of the row that may go on

    def add(self, chunk: Outcomes) -> None:
        """Count the next chunk."""
        for place, row in enumerate(chunk):
            if place:
                self._rows.update(self._last_row())
                self._last.clear()
            for outcome in row:
                if outcome.startswith("language "):
                    outcome, code = outcome.split()
                    self.languages[code] += 1
                self.sentences[outcome] += 1
                self._last.add(outcome)

    def account(self, unit: str, unread: int = 0) -> str:
        """A line that adds up, or none if all have events. `unread` rows had no cell filled."""
        rows = self._rows + Counter(self._last_row()) + Counter(empty=unread)
        parts = [f"{rows[outcome]:,} {words}" for outcome, words in _ROWS.items() if rows[outcome]]
        if rows.total() == rows["event"]:
            return ""
        unit = unit.replace("s ", " ").removesuffix("s") if rows.total() == 1 else unit
        return f"{rows.total():,} {unit}: {', '.join(parts)}"

    def _last_row(self) -> list[str]:
        return [outcome for outcome in _ROWS if outcome in self._last][:1]
