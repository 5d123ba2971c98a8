"""A frameset as a table for the terminal, with its trace and alternatives if it has them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from cxg.english.reading import read_span
from cxg.frames import FrameSet, Record
from cxg.sentence import Sentence

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WIDEST_COLUMN = 48  # a longer cell pushes the rest of its row along


def as_table(frameset: FrameSet) -> str:
    """
    >>> from cxg import Frame, Role, Sentence
    >>> words = Sentence.from_tokens(["Sarah", "sleeps"])
    >>> frame = Frame("sleep.01", words.span(1, 2), (Role("ARG0", words.span(0, 1)),))
    >>> print(as_table(FrameSet(words, (frame,))))
    Sarah sleeps
      sleep.01  sleeps
        ARG0    Sarah
    """
    record = frameset.to_record()
    lines = [_printable(frameset.text)]
    if frameset.error:
        lines.append(f"  refused: {_printable(frameset.error)}")
    elif "language" in record:
        lines.append(f"  not English: taken for {_printable(str(record['language']))}")
    else:
        lines += _frames(record["frames"], frameset.sentence)
    lines += _references(frameset)
    if "pieces" in record:
        lines.append(f"  (too long for the parser: comprehended in {len(record['pieces'])} pieces)")
    if record.get("meaning"):
        predicates = (f"{name}({', '.join(arguments)})" for name, *arguments in record["meaning"])
        lines += ["  meaning", *(f"    {_printable(predicate)}" for predicate in predicates)]
    for rank, other in enumerate(record.get("alternatives", ()), 2):
        lines.append(f"  alternative {rank}, {record['score'] - other['score']:.2f} behind")
        lines += [f"  {line}" for line in _frames(other["frames"], frameset.sentence)]
    return "\n".join(lines)


def _references(frameset: FrameSet) -> Iterator[str]:
    """What the text says that words of this sentence stand for and, with a trace, why."""
    for mention in frameset.mentions or ():
        words, name = read_span(frameset.sentence, mention.span), mention.name
        is_own = name and (
            name in " ".join(words.split())
            or (mention.kind == "noun" and mention.head.text in name)
        )
        if mention.trace or (name and not is_own):
            why = "".join(f"  {key}: {_listed(why)}" for key, why in (mention.trace or {}).items())
            yield f"  {_printable(words)} = {_printable((name or '?') + why)}"
    for date in frameset.dates:
        if date.value not in date.span.text:
            yield f"  {_printable(date.span.text)} = {date.value}"


def _listed(value: Any) -> str:
    if not isinstance(value, list):
        return "?" if value is None else str(value)
    parts = [" ".join(map(_listed, each)) if isinstance(each, list) else each for each in value]
    return ", ".join(map(str, parts)) or "none"


def _printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))


def _frames(frames: Sequence[Record], sentence: Sentence) -> Iterator[str]:
    if not frames:
        yield "  (no frames)"
    tables = [list(_rows(frame, sentence)) for frame in frames]
    lines = _aligned([row for table in tables for row in table])
    for frame, table in zip(frames, tables, strict=True):
        yield from (f"  {next(lines)}" for _ in table)
        if "trace" in frame:
            yield from (f"      {line}" for line in _trace(frame["trace"], sentence.tokens))


def _rows(frame: Record, sentence: Sentence) -> Iterator[list[str]]:
    def cells(item: Record, span: Record, *notes: str | None) -> list[str]:
        text = read_span(sentence, sentence.span(span["start"], span["end"]))
        confidence = f"{item['confidence']:.2f}" if "confidence" in item else ""
        described = ", ".join(filter(None, [item.get("description"), *notes]))
        return [_printable(text), confidence, _printable(described)]

    named = [name for name in frame.get("constructions", ()) if "@" not in name]
    constructions = f"[{', '.join(named)}]" if named else None
    notes = frame.get("inventory"), "guessed" if frame.get("guessed") else None, constructions
    yield [_printable(frame["roleset"]), *cells(frame, frame["predicate"], *notes)]
    for role in frame["roles"]:
        yield [f"  {_printable(role['label'])}", *cells(role, role)]


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width)
        yield "  ".join(padded).rstrip()


def _applications(applications: Iterable[Record], tokens: Sequence[str]) -> Iterator[str]:
    for application in applications:
        yield " " * 9 + _printable(f"{application['construction']} ({application['set']})")
        yield from _matched_and_merged(application, tokens)


def _matched_and_merged(step: Record, tokens: Sequence[str]) -> Iterator[str]:
    def shown(value: Any) -> str:
        if isinstance(value, list):
            return f"{value[0]}({', '.join(map(shown, value[1:]))})"
        if not isinstance(value, dict):
            return str(value)
        words = tokens[value["start"] : value["end"]]
        return f"“{' '.join(words if len(words) < 6 else [*words[:2], '…', *words[-2:]])}”"

    def feature(merge: Record) -> str:
        added = [value for value in merge["values"] if value not in merge["was"]]
        return f"{merge['feature']}={'+'.join(map(shown, added)) or 'none'}"

    matches = [" ".join([m["variable"], shown(m), *m["features"]]) for m in step.get("matches", ())]
    by_unit = groupby(step.get("merges", ()), shown)
    merges = [" ".join([unit, *map(feature, own)]) for unit, own in by_unit]
    for title, units in (("matched", matches), ("merged", merges)):
        if units:
            yield f"           {title:8}{_printable('; '.join(units))}"


def _trace(trace: Record, tokens: Sequence[str]) -> Iterator[str]:
    def outline(step: Record) -> str:
        roles = (f"{r['label']} “{' '.join(tokens[r['start'] : r['end']])}”" for r in step["roles"])
        return _printable(" ".join([step["construction"], *roles]))

    def parts(terms: Iterable[tuple[str, float]]) -> str:
        return _printable(", ".join(f"{name} {value:+.2f}" for name, value in terms))

    par = f": the steps below, less a par of {trace['par']:.2f}" if trace["par"] else ""
    yield f"score {trace['score']:.2f}{par}"
    yield from _applications(trace.get("earlier", ()), tokens)
    for step in trace["steps"]:
        shares = f"  ({parts(step['shares'].items())})" if step["shares"] else ""
        yield f"{step['score']:+7.2f}  {outline(step)}{shares}"
        yield from _matched_and_merged(step, tokens)
        if rival := step.get("runner_up"):
            nothing = "no frame" if step["kind"] == "sense" else "no role"
            name = outline(rival) if rival["construction"] else nothing
            why = f"since {_printable(rival['why'])}. They differ by" if "why" in rival else ""
            yield f"           beats {name} ({rival['score']:+.2f}), {why or 'chiefly by'}:"
            for term in rival["decided_by"]:
                yield f"           {term['weight']:+6.2f}  {_printable(term['feature'])}"
    yield from _applications(trace.get("later", ()), tokens)
    applied = {outline(step) for step in trace["steps"]}
    for loser in trace["alternatives"]:
        own = [outline(step) for step in loser["steps"]]
        changes = [step for step in own if step not in applied]
        dropped = [f"without {step}" for step in sorted(applied.difference(own))]
        difference = "; ".join(changes or dropped) if own else "no frame"
        yield f"lost, at {loser['score']:.2f}: {difference}"
