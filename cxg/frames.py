"""Roles, frames and framesets: what corpora hold, backends produce and scorers compare."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple, Protocol

from cxg.sentence import Sentence, Span

Record = dict[str, Any]

PREDICATE = "V"  # the label of the words that evoke a frame
CORE = frozenset(f"ARG{number}" for number in "0123456789A")  # roles that a frame has only once
STATUSES = ("asserted", "negated", "possible", "reported")
KINDS = ("event", "speech", "state", "thing")
# A role that constructions put under several of these takes the first.
ROLE_COLUMNS = ("who", "whom", "what", "amount", "when", "where", "how", "why")

_COLOURS = {"V": "#ffd966", "ARG0": "#a9d3f5", "ARG1": "#b7e4b0", "ARG2": "#f7c1d9"}
_MODIFIER, _OTHER = "#e2e2e2", "#d5c6f2"
_MARK = "color:#111;padding:.15em .35em;border-radius:.3em;box-decoration-break:clone"
_LABEL = "font-size:.7em;font-weight:bold;margin-left:.4em"


class Roleset(NamedTuple):
    """One sense of a predicate, as its frame file defines it."""

    description: str
    roles: dict[str, str]  # "ARG0": "giver"
    functions: dict[str, str]  # "ARG0": "PAG", the function tag that is shared across rolesets
    aliases: tuple[tuple[str, str], ...]  # ("give_up", "v"), ("gift", "n"), ("able", "adj")
    framenet: tuple[str, ...] = ()  # the frames that it is linked to: "Giving"
    verbnet: tuple[str, ...] = ()  # and the classes: "give-13.1-1"


@dataclass(frozen=True, slots=True)
class Role:
    """A label and the words that fill it. Only those two count when roles are compared."""

    label: str
    span: Span
    construction: str | None = field(default=None, compare=False)
    confidence: float | None = field(default=None, compare=False)
    description: str | None = field(default=None, compare=False)
    head: Span | None = field(default=None, compare=False)  # its head word, or the whole name
    column: str | None = field(default=None, compare=False)  # in the table of events
    antecedent: "Role | None" = field(default=None, compare=False)  # of a relative pronoun
    entity: str | None = field(default=None, compare=False)  # its head is a name, noun or pronoun
    amount: bool = field(default=False, compare=False)  # a sum or a measure, whatever its column

    @property
    def start(self) -> int:
        """The place of its first token."""
        return self.span.start

    @property
    def end(self) -> int:
        """The place after its last token."""
        return self.span.end

    @property
    def text(self) -> str:
        """Its words as the sentence has them."""
        return self.span.text

    def to_record(self) -> Record:
        """The role as JSON."""
        return {
            "label": self.label,
            **_span_record(self.span),
            **_present(self, "construction", "confidence", "description", "column", "entity"),
            **({"amount": True} if self.amount else {}),
            **({"head": _span_record(self.head)} if self.head else {}),
            **({"antecedent": self.antecedent.to_record()} if self.antecedent else {}),
        }


@dataclass(frozen=True, slots=True)
class Frame:
    """A roleset, the words that evoke it, and its roles in sentence order."""

    roleset: str
    predicate: Span
    roles: tuple[Role, ...]
    head: int | None = field(default=None, compare=False)  # the evoking word, if not the first
    guessed: bool = field(default=False, compare=False)  # the roleset is made up from the lemma
    confidence: float | None = field(default=None, compare=False)
    description: str | None = field(default=None, compare=False)
    extras: Mapping[str, Any] = field(default_factory=dict, compare=False)  # more record keys
    constructions: tuple[str, ...] = field(default=(), compare=False)  # the most specific first
    status: str | None = field(default=None, compare=False)  # one of STATUSES
    cue: Span | None = field(default=None, compare=False)  # what set a status other than asserted
    source: Span | None = field(default=None, compare=False)  # who reports it
    auxiliary: bool = field(default=False, compare=False)  # it only helps another verb
    kind: str | None = field(default=None, compare=False)  # one of KINDS
    polarity: str | None = field(default=None, compare=False)  # positive or negative
    modality: str | None = field(default=None, compare=False)  # such as future or obligation
    copula: Span | None = field(default=None, compare=False)  # the verb that carries an adjective
    framenet: tuple[str, ...] = field(default=(), compare=False)  # its roleset's links
    verbnet: tuple[str, ...] = field(default=(), compare=False)

    @property
    def lemma(self) -> str:
        """The roleset without its sense number."""
        return self.roleset.rpartition(".")[0] or self.roleset

    @property
    def evoking_token(self) -> int:
        """The place of the word that evokes the frame."""
        return self.predicate.start if self.head is None else self.head

    def to_record(self) -> Record:
        """The frame as JSON."""
        named = self.constructions or self.status
        linked = self.framenet or self.verbnet or self.polarity
        return {
            "roleset": self.roleset,
            "predicate": _span_record(self.predicate),
            "roles": [role.to_record() for role in self.roles],
            **({"guessed": True} if self.guessed else {}),
            **_present(self, "confidence", "description"),
            **({"constructions": list(self.constructions)} if named else {}),
            **_present(self, "status"),
            **({"cue": _span_record(self.cue)} if self.cue else {}),
            **({"source": _span_record(self.source)} if self.source else {}),
            **({"auxiliary": True} if self.auxiliary else {}),
            **_present(self, "kind"),
            **({"polarity": self.polarity, "modality": self.modality} if self.polarity else {}),
            **({"copula": _span_record(self.copula)} if self.copula else {}),
            **({"framenet": [*self.framenet], "verbnet": [*self.verbnet]} if linked else {}),
            **self.extras,
        }


class Mention(NamedTuple):
    """Words that refer to an entity. All that refer to the same within a text share a number."""

    span: Span
    head: Span  # its head word, or the whole name
    kind: str  # name, noun or pronoun
    type: str  # person, organization, place, time, amount or other
    referent: int
    name: str | None  # the entity's fullest name so far, or else its first noun phrase
    named: bool = False  # whether that is a name
    members: tuple[int, ...] = ()  # the referents that it joins, as in "Britain and France"
    trace: Record | None = None  # why it has this referent

    def to_record(self) -> Record:
        """The mention as JSON."""
        return {
            **_span_record(self.span),
            "head": _span_record(self.head),
            "kind": self.kind,
            "type": self.type,
            "referent": self.referent,
            "name": self.name,
            **({"members": list(self.members)} if self.members else {}),
            **({"trace": self.trace} if self.trace else {}),
        }


class Date(NamedTuple):
    """Words that name a date, and its value in ISO 8601, as precise as they are."""

    span: Span
    value: str

    def to_record(self) -> Record:
        """The date as JSON."""
        return {**_span_record(self.span), "value": self.value}


@dataclass(frozen=True, slots=True)
class FrameSet:
    """A sentence and its frames, in the order of their predicates."""

    sentence: Sentence
    frames: tuple[Frame, ...] = ()
    error: str | None = None  # why the sentence was refused
    extras: Mapping[str, Any] = field(default_factory=dict, compare=False)  # more record keys
    # A sentence has the next three once it has been read as a part of its text.
    mentions: tuple[Mention, ...] | None = field(default=None, compare=False)
    dates: tuple[Date, ...] = field(default=(), compare=False)
    follows: bool = field(default=False, compare=False)  # it is not its text's first sentence
    # A partly annotated corpus may say which tokens were looked at. Of others, nothing is known.
    annotated: frozenset[int] | None = field(default=None, compare=False)
    _notes: Any = field(default=None, compare=False, repr=False)  # what that reading starts from

    @property
    def id(self) -> str:
        """The sentence's id."""
        return self.sentence.id

    @property
    def text(self) -> str:
        """The sentence's text."""
        return self.sentence.text

    @property
    def tokens(self) -> tuple[str, ...]:
        """The sentence's tokens."""
        return self.sentence.tokens

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.frames)

    def to_record(self) -> Record:
        """The frameset as one JSON Lines record."""
        mentions = [each.to_record() for each in self.mentions or ()]
        read = {"mentions": mentions, "dates": [each.to_record() for each in self.dates]}
        return {
            "id": self.id,
            "text": self.text,
            "tokens": list(self.tokens),
            "frames": [frame.to_record() for frame in self.frames],
            **({} if self.mentions is None else read),
            **({} if self.annotated is None else {"annotated": sorted(self.annotated)}),
            **_present(self, "error"),
            **self.extras,
        }

    def _repr_html_(self) -> str:
        """The sentence once for each frame, with no script, so that any notebook shows it."""
        rows = [(frame.roleset, frame.description, _marked(frame, self.text)) for frame in self]
        nothing = f"refused: {self.error}" if self.error else "no frames"
        cells = "".join(
            f'<tr><th style="text-align:left" title="{escape(title or "")}">{escape(name)}</th>'
            f'<td style="text-align:left;line-height:2">{text}</td></tr>'
            for name, title, text in rows or [(nothing, None, escape(self.text))]
        )
        # These classes keep MathJax from taking what stands between two dollar signs for a formula.
        return f'<table class="cxg-frames tex2jax_ignore mathjax_ignore">{cells}</table>'


class Backend(Protocol):
    """Sentences in, framesets out: lazily, in order, and one for one."""

    def pipe(self, sentences: Iterable[Sentence | str]) -> Iterator[FrameSet]:
        """A frameset for each sentence."""


def _span_record(span: Span) -> Record:
    return {
        "start": span.start,
        "end": span.end,
        "start_char": span.start_char,
        "end_char": span.end_char,
        "text": span.text,
    }


def _present(item: object, *names: str) -> Record:
    return {name: value for name in names if (value := getattr(item, name)) is not None}


def _marked(frame: Frame, text: str) -> str:
    marks = [("V", frame.predicate, frame.description)]
    marks += [(role.label, role.span, role.description) for role in frame.roles]
    html, end = "", 0
    for label, span, description in sorted(marks, key=lambda mark: mark[1].start):
        colour = _COLOURS.get(label.removeprefix("C-").removeprefix("R-"))
        colour = colour or (_MODIFIER if "ARGM" in label else _OTHER)
        html += (
            f"{escape(text[end : span.start_char])}"
            f'<mark style="background:{colour};{_MARK}" title="{escape(description or "")}">'
            f'{escape(span.text)}<span style="{_LABEL}">{escape(label)}</span></mark>'
        )
        end = max(end, span.end_char)
    return html + escape(text[end:])
