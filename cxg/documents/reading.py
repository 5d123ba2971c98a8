"""Reading a text's sentences in order, each with what the earlier ones have said.

    The mayor said: "We shut the school. The builder faked the permits."

"We" gets the mayor's referent, and "faked" becomes reported, with "The mayor" as its source. A
cue or source in another sentence still counts from the start of the frame's own, so its places
are negative, or lie past that sentence's end.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cxg.documents import dates
from cxg.documents.memory import Entity, Memory, Speaker
from cxg.documents.notes import Notes
from cxg.documents.pronouns import Judge
from cxg.documents.quotations import Quotation, passages, quotations
from cxg.documents.ranker import load_ranker
from cxg.documents.referents import Referents, Setting
from cxg.english.reading import read_span
from cxg.frames import Date, Frame, FrameSet, Mention, Record
from cxg.sentence import Span


class _Sentence(NamedTuple):
    """A sentence of a passage, and where it stands in the text."""

    frameset: FrameSet
    notes: Notes
    number: int
    token: int
    character: int
    opens_paragraph: bool
    referents: Referents
    dates: tuple[Date, ...]


def read(
    framesets: Iterable[FrameSet], memory: Memory, judge: Judge | None = None
) -> Iterator[FrameSet]:
    """A text's framesets, which have notes, with their mentions and dates. The memory is updated.

    They must end where a passage does. A `judge` takes the ranker's place.
    """
    for passage in passages(framesets, lambda frameset: frameset.text):
        quoted = quotations([frameset.text for frameset in passage])
        sentences: list[_Sentence] = []
        for frameset in passage:
            sentences.append(_resolved(frameset, sentences, quoted, memory, judge))
        speakers = dict(_speakers(sentences, quoted, memory))
        for place, sentence in enumerate(sentences):
            yield _finished(sentence, place, speakers, memory)


def _resolved(
    frameset: FrameSet,
    earlier: list[_Sentence],
    quoted: list[Quotation],
    memory: Memory,
    judge: Judge | None,
) -> _Sentence:
    notes: Notes = frameset._notes or Notes()
    place, speaking = len(earlier), [r for each in earlier for r in each.referents.speakers()]
    start = frameset.extras.get("offset", memory.characters + bool(memory.sentences))
    found = tuple(_dates(notes, memory))
    for note in notes.mentions if notes.dates else ():
        for said in (d for d in notes.dates if d.span.start < note.head.end <= d.span.end):
            note.features["entity-type"], note.name = "time", None  # no two Mondays are one
            note.label = said.span.text if note.kind == "name" else note.label
    inside = [bool(_around(quoted, place, note.head)) for note in notes.mentions]
    judge = judge or (lambda question: load_ranker(notes.ranker).weigh(question.pairs))
    voices = [voice.source for voice in notes.voices if not _around(quoted, place, voice.cue)]
    referents = Referents(notes.mentions, Setting(start, inside, voices, speaking), memory, judge)
    where = memory.sentences, memory.tokens, start, start > memory.characters + 1
    memory.sentences, memory.characters = memory.sentences + 1, start + len(frameset.text)
    memory.tokens += len(frameset.tokens)
    return _Sentence(frameset, notes, *where, referents, found)


def _dates(notes: Notes, memory: Memory) -> Iterator[Date]:
    for said in notes.dates:
        today = memory.today
        if said.month and said.year:
            memory.year = said.year
        elif said.month and said.shift is None and today and memory.year:
            # In a story of long ago, "in June" is not last June.
            today = None if memory.year < today.year - 1 and said.outlook <= 0 else today
        elif not (said.year or said.anchored):
            memory.year = None
        value = (
            dates.counted_on(said, memory.last_date) if said.anchored else dates.value(said, today)
        )
        memory.last_date = value
        if value:
            yield Date(said.span, value)


def _around(quoted: Iterable[Quotation], place: int, span: Span) -> Quotation | None:
    return next((q for q in quoted if q.start < (place, span.start_char) < q.end), None)


def _speakers(
    sentences: Sequence[_Sentence], quoted: list[Quotation], memory: Memory
) -> Iterator[tuple[Quotation, Speaker | None]]:
    """Who speaks: the nearest voice in a quotation's own sentences, or else the one just before."""
    voices = [
        (place, voice.cue.start_char, _speaker(sentence, *voice))
        for place, sentence in enumerate(sentences)
        for voice in sentence.notes.voices
        if not _around(quoted, place, voice.cue)
    ]
    for quotation in quoted:
        (first, start), (last, end), closed = quotation
        near = [(start - at, who) for place, at, who in voices if place == first and at < start]
        near += [(at - end, who) for place, at, who in voices if place == last and at > end]
        speaker = min(near, key=lambda pair: pair[0])[1] if near else None
        opening, earlier = sentences[first], memory.speaker
        if not speaker and not start and earlier and earlier.sentence == opening.number - 1:
            speaker = earlier if earlier.goes_on or not opening.opens_paragraph else None
        if speaker or closed:
            yield quotation, speaker
        ending = {"sentence": sentences[last].number, "goes_on": not closed}
        memory.speaker = speaker and speaker._replace(**ending)  # type: ignore[arg-type]
    if not quoted and voices:
        memory.speaker = voices[0][2]


def _speaker(sentence: _Sentence, cue: Span, source: Span) -> Speaker:
    entity = sentence.referents.entity_at(source)
    source = replace(source, text=read_span(sentence.frameset.sentence, source))
    cue, source = (_moved(span, sentence.token, sentence.character) for span in (cue, source))
    return Speaker(cue, source, entity.referent if entity else None, sentence.number)


def _moved(span: Span, tokens: int, characters: int) -> Span:
    places = span.start_char + characters, span.end_char + characters
    return Span(span.start + tokens, span.end + tokens, *places, span.text)


def _finished(
    sentence: _Sentence, place: int, speakers: dict[Quotation, Speaker | None], memory: Memory
) -> FrameSet:
    referents, mentions = sentence.referents, []
    for at, note in enumerate(referents.notes):
        if referents.awaits_speaker(at):
            quotation = _around(speakers, place, note.head)
            found = _participant(note.features, quotation, speakers, memory)
            referents.entities[at], referents.reasons[at] = found
        if entity := referents.entities.get(at):
            trace = _trace(referents.reasons[at], sentence.notes)
            about = entity.referent, entity.label, bool(entity.name), entity.members, trace
            mentions.append(Mention(note.span, note.head, note.kind, entity.type, *about))
    mentions.sort(key=lambda mention: (mention.head.start, mention.head.end))
    frames = [_reported(each, sentence, place, speakers, memory) for each in sentence.frameset]
    return replace(
        sentence.frameset,
        frames=tuple(frames),
        mentions=tuple(mentions),
        dates=sentence.dates,
        follows=sentence.number > 0,
        _notes=None,
    )


def _participant(
    features: dict[str, str],
    quotation: Quotation | None,
    speakers: dict[Quotation, Speaker | None],
    memory: Memory,
) -> tuple[Entity, Record]:
    """ "I" and "we" are a quotation's speaker. Outside one they are the writer, who has no name."""
    speaker = quotation and speakers[quotation]
    if speaker and features["person"] == "first" and (entity := memory.entity(speaker.referent)):
        return entity, {"rule": "speaker of the quotation", "cue": speaker.cue.text}
    key = f"{features['person']} {features.get('number', '')}"
    entity = (None if quotation else memory.entity(memory.participants.get(key))) or memory.new()
    entity.settled = "person"
    if not quotation:
        memory.participants[key] = entity.referent
        memory.keep(entity)
    return entity, {}


def _trace(reason: Record, notes: Notes) -> Record | None:
    if not (notes.traced and reason):
        return None
    return {"ranker": notes.ranker, **reason} if "candidates" in reason else reason


def _reported(
    frame: Frame,
    sentence: _Sentence,
    place: int,
    speakers: dict[Quotation, Speaker | None],
    memory: Memory,
) -> Frame:
    """A frame on the word of whoever speaks, and with the name of its source."""
    entity = frame.source and sentence.referents.entity_at(frame.source)
    if frame.status and not frame.source and (within := _around(speakers, place, frame.predicate)):
        cue = source = None
        if speaker := speakers[within]:
            cue, source = (_moved(s, -sentence.token, -sentence.character) for s in speaker[:2])
            entity = memory.entity(speaker.referent)
        if frame.status == "asserted":
            frame = replace(frame, status="reported", cue=cue)
        frame = replace(frame, source=source)
    if entity and entity.label:
        return replace(frame, extras={"source_name": entity.label, **frame.extras})
    return frame
