"""What a frame keeps from the sentence that it was comprehended in.

    The vase was broken yesterday.      had-voice=passive  tense=past
    The vase: had=subject               yesterday: had=after

Each role keeps its piece of the tree, so that it is not parsed again without its context. What the
sentence's words mean for the frame is for the constructions of the set `origin` to say. They also
name the words that the clause keeps, even where comprehension has put them in no role.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from cxg.fcg.stages import Stages
from cxg.fcg.units import InitialStructure, Unit
from cxg.formulation.meaning import ASPECTS, Meaning, Origin
from cxg.formulation.planning import ORIGIN
from cxg.formulation.structure import give, units_of, word_of
from cxg.frames import CORE, Frame, Role
from cxg.sentence import Phrase, Sentence, Span, Tree

KEPT = "ARGM-ADV"  # the label under which words that are in no role find their place


def in_context(
    meaning: Meaning, frame: Frame, sentence: Sentence, structure: InitialStructure, stages: Stages
) -> Meaning:
    """The meaning, with its clause's tense and voice, and the place and tree of each role."""
    word = structure.word_at(frame.evoking_token)
    assert word
    roles = [role for role in frame.roles if (role.label, role.text) in meaning.roles]
    phrases = {role: unit for role in roles if (unit := structure.covering(role.start, role.end))}
    with structure.trial():
        give(word, picked="yes", modality=meaning.modality)
        give(word, phrasal="yes" if "_" in frame.roleset else None)
        give(word, cue=structure.word_at(frame.cue.start) if frame.cue else None)
        for role, unit in phrases.items():
            give(word, role=unit)
            give(unit, label=role.label, core="yes" if role.label in CORE else None)
        if ORIGIN in stages.grammar.sets:
            stages.apply(ORIGIN, structure.units)
        roles = [role for role in roles if phrases.get(role) not in word.values("left-out")]
        for unit in units_of(word, "understood"):
            role = Role(word_of(unit, "label").upper(), sentence.span(unit.start, unit.end))
            roles, frame = [role, *roles], replace(frame, roles=(role, *frame.roles))
        roles = sorted([*roles, *_kept(word, frame, sentence)], key=lambda role: role.start)
        return replace(
            meaning,
            roles=tuple([(role.label, role.text) for role in roles]),
            tense=_tense(word, structure),
            aspects=tuple([aspect for aspect in ASPECTS if aspect in word.values("aspect")]),
            modality=word_of(word, "modality") or None,
            from_noun=bool(word.values("from-noun")),
            origin=_origin(word, frame, roles, sentence, structure),
            trees={role.text: _piece(role, sentence, structure) for role in roles},
        )


def _kept(word: Unit, frame: Frame, sentence: Sentence) -> Iterator[Role]:
    """Each run of words that the word `keeps`, and that the frame lacks."""
    words = sorted(units_of(word, "keeps"), key=lambda unit: unit.start)
    spans = [frame.predicate, *[role.span for role in frame.roles]]
    lacking = enumerate([unit for unit in words if not _within(unit, spans)])
    for _, run in groupby(lacking, lambda pair: pair[1].start - pair[0]):
        inner = [unit for _, unit in run if not unit.values("loose")]
        if inner and not inner[0].values("brackets"):
            yield Role(KEPT, sentence.span(inner[0].start, inner[-1].end))


def _origin(
    word: Unit, frame: Frame, roles: Sequence[Role], sentence: Sentence, structure: InitialStructure
) -> Origin:
    fault = next(_faults(word, frame, sentence, structure), "")
    if word.values("from-noun"):
        return Origin(marks=({},) * len(roles), fault=fault)
    finite = min([word, *units_of(word, "auxiliary")], key=lambda unit: unit.start)
    had = {name: word_of(word, name) for name in word.features if name.startswith("had-")}
    had |= {"had-tag": finite.label, "had-word": finite.word, "had-class": word.syn_class}
    subjects = units_of(word, "surface-subject")
    if subjects and not any(_is_one_of(role, subjects) for role in roles):
        had["had-subject"] = subjects[0].lemma  # such as the "it" of "it is hard to say"
    own = [frame.predicate, *[role.span for role in frame.roles if role.label == "C-V"]]
    particle = word.particle if word.particle and _within(word.particle, own) else None
    return Origin(
        word.lemma if word.syn_class == "v" else "",
        particle.lemma if particle else "",
        had,
        tuple([_marks(role, frame, word, structure) for role in roles]),
        frame.constructions if word.syn_class == "v" else (),
        fault,
        tuple([role.span for role in roles]),
    )


def _marks(role: Role, frame: Frame, word: Unit, structure: InitialStructure) -> Mapping[str, str]:
    """Where a role stood, and what punctuation set it off."""

    def has(feature: str, *tokens: int) -> bool:
        return any(unit.values(feature) for unit in filter(None, map(structure.word_at, tokens)))

    subjects = units_of(word, "surface-subject")
    left = [each for each in frame.roles if each.label in CORE and each.end <= word.start]
    subject = next((r for r in frame.roles if r.label in CORE and _is_one_of(r, subjects)), None)
    subject = subject or (left[-1] if left and not subjects else None)
    if role is subject:
        had = "subject"
    elif role.start > word.start:
        is_agent = role.label in CORE and _is_one_of(role, units_of(word, "agent"))
        had = "agent" if is_agent else "after"
    elif role.label in CORE:
        had = "moved"
    else:
        had = "middle" if subject and role.start >= subject.end else "front"
    is_set_off = had == "after" and has("separates", role.start - 1)
    has_comma = is_set_off or has("separates", *range(role.start, role.end))
    goes_on = role is subject or any(each.start > role.end for each in frame.roles)
    flags = {
        "kept": role not in frame.roles,
        "quoted": has("quotes", role.start - 1),
        "set-off": is_set_off,
        "runs-on": not has("separates", role.end),
        "restricted": any(clause.start == role.end for clause in units_of(word, "within-relative")),
        "closed": has_comma and goes_on and has("separates", role.end),
    }
    return {"had": had} | {name: "yes" for name, holds in flags.items() if holds}


def _faults(
    word: Unit, frame: Frame, sentence: Sentence, structure: InitialStructure
) -> Iterator[str]:
    """Why no clause could say all that the sentence says with this frame."""
    for unit in structure.units:
        if fault := word_of(unit, "fault"):
            yield f"“{sentence.span(unit.start, unit.end).text}” {fault}"
    spans = [frame.predicate, *[role.span for role in frame.roles]]
    for unit in units_of(word, "needs"):
        if not any(span.start < unit.end and unit.start < span.end for span in spans):
            yield f"the frame has no role for “{sentence.span(unit.start, unit.end).text}”"


def _tense(word: Unit, structure: InitialStructure) -> str | None:
    """Its own, or that of the smallest clause round it."""
    timed = [
        (verb is not word, clause.end - clause.start, word_of(verb, "tense"))
        for verb in structure.words
        for clause in units_of(verb, "clause")
        if word_of(verb, "tense") and clause.start <= word.start < clause.end
    ]
    return word_of(word, "said-tense") or (min(timed)[2] if timed else None)


def _piece(role: Role, sentence: Sentence, structure: InitialStructure) -> Sentence:
    """A role as a sentence of its own. If it is several phrases, it is of its first one's class."""
    start, end = role.start, role.end
    whole = structure.covering(start, end) or structure.root
    inside = [unit for unit in whole.subtree() if start <= unit.start and unit.end <= end]
    phrases = [Phrase(u.label, u.start - start, u.end - start) for u in inside if u.children]
    if inside[0].end < end:
        phrases.insert(0, Phrase(inside[0].label if inside[0].children else "NP", 0, end - start))
    tree = Tree(tuple([unit.label for unit in inside if not unit.children]), tuple(phrases))
    offsets = [offset - role.span.start_char for offset in sentence.offsets[start:end]]
    return Sentence("1", role.text, sentence.tokens[start:end], tuple(offsets), tree)


def _is_one_of(role: Role, units: list[Unit]) -> bool:
    return any(role.start < unit.end and unit.start < role.end for unit in units)


def _within(unit: Unit, spans: list[Span]) -> bool:
    return any(span.start <= unit.start < span.end for span in spans)
