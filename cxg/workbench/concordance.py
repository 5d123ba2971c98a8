"""What a search gives: the lines of a concordance, counts, and collexemes."""

from collections import Counter
from typing import NamedTuple

from cxg.brackets import escaped
from cxg.frames import Frame, FrameSet, Record
from cxg.sentence import Sentence
from cxg.workbench.collostructions import Attraction, Preference, preferences
from cxg.workbench.portraits import ranked

_NUMBERED = [f"ARG{number}" for number in range(6)]
HIT_COLUMNS = (
    *("id", "left", "keyword", "right", "lemma", "roleset", "constructions"),
    *(*_NUMBERED, "other_roles", "text"),
)


class Hit(NamedTuple):
    """A line of the concordance, with the frame's roles in brackets."""

    frameset: FrameSet
    frame: Frame

    @property
    def left(self) -> str:
        """What stands before the predicate."""
        return " ".join(self._marked()[: self.frame.predicate.start])

    @property
    def keyword(self) -> str:
        """The predicate."""
        return " ".join(self._marked()[self.frame.predicate.start : self.frame.predicate.end])

    @property
    def right(self) -> str:
        """What follows the predicate."""
        return " ".join(self._marked()[self.frame.predicate.end :])

    def escaped(self) -> "Hit":
        """With a backslash before the sentence's own brackets, as `cxg teach` reads them."""
        tokens = [escaped(token) for token in self.frameset.tokens]
        return Hit(FrameSet(Sentence.from_tokens(tokens, self.frameset.id)), self.frame)

    def _marked(self) -> list[str]:
        tokens = list(self.frameset.tokens)
        for role in self.frame.roles:
            tokens[role.start] = f"[{role.label} {tokens[role.start]}"
            tokens[role.end - 1] += "]"
        return tokens

    def to_record(self) -> Record:
        """As JSON."""
        sentence = self.frameset.sentence
        return {
            "id": sentence.id,
            "text": sentence.text,
            "tokens": list(sentence.tokens),
            "left": self.left,
            "keyword": self.keyword,
            "right": self.right,
            "frame": self.frame.to_record(),
        }

    def to_row(self) -> Record:
        """The `HIT_COLUMNS`, for a table."""
        frame = self.frame
        row = self.to_record() | {"lemma": frame.lemma, "roleset": frame.roleset}
        row["constructions"] = " ".join(frame.constructions)
        for label in _NUMBERED:
            row[label] = "; ".join(role.text for role in frame.roles if role.label == label)
        others = [role for role in frame.roles if role.label not in _NUMBERED]
        row["other_roles"] = " ".join(f"[{role.label} {role.text}]" for role in others)
        return {column: row[column] for column in HIT_COLUMNS}


class Results(NamedTuple):
    """The hits that were kept, and counts over all of them."""

    hits: list[Hit]  # in the corpus's order
    frames: int
    sentences: int
    searched_frames: int
    searched_sentences: int
    rolesets: list[tuple[str, int]]
    attracted: list[Attraction]
    lemmas: Counter[str]  # of the rolesets
    sample: Counter[str]  # what `lemmas` would be if no word had been asked for
    hint: str | None = None  # why nothing was found, or what else the pattern may have meant

    def distinctive(self, other: "Results") -> list[Preference]:
        """The lemmas of the hits that set this corpus and another apart, the strongest first."""
        found = self.lemmas + other.lemmas
        return [each for each in preferences(self.sample, other.sample) if each.lemma in found]

    def to_record(self, against: "Results | None" = None) -> Record:
        """As JSON, perhaps beside the same search in another corpus."""
        record = self._counts() | {
            "hits": [hit.to_record() for hit in self.hits],
            "rolesets": [{"roleset": name, "count": count} for name, count in self.rolesets],
            "lemmas": ranked("lemma", self.lemmas),
            "attracted": [attraction._asdict() for attraction in self.attracted],
        }
        if against:
            record["against"] = against._counts()
            record["distinctive"] = [each._asdict() for each in self.distinctive(against)]
        return record

    def _counts(self) -> Record:
        keys = ("frames", "sentences", "searched_frames", "searched_sentences", "hint")
        return {key: getattr(self, key) for key in keys}
