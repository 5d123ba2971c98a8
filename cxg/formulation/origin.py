"""What a frame keeps from the sentence that it was comprehended in.

    The vase was broken yesterday.      had-voice=passive  tense=past
    The vase: had=subject               yesterday: had=after

Each role keeps its piece of the tree, so that it is not parsed again without its context.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from cxg.fcg.units import InitialStructure, Unit
from cxg.formulation.meaning import ASPECTS, Meaning, Origin
from cxg.formulation.structure import units_of, word_of
from cxg.frames import CORE, Frame, Role
from cxg.sentence import Phrase, Sentence, Span, Tree

_NEEDED = ("object", "indirect-object", "predicative", "complement")
_QUOTES = ('"', "“", "``")


def in_context(
    meaning: Meaning, frame: Frame, sentence: Sentence, structure: InitialStructure
) -> Meaning:
    """The meaning, with its clause's tense and voice, and the place and tree of each role."""
    word = structure.word_at(frame.evoking_token)
    assert word
    phrases = {role: structure.covering(role.start, role.end) for role in frame.roles}
    is_noun = word.syn_class in ("n", "name")
    is_question = any("question" in clause.values("mood") for clause in units_of(word, "clause"))
    modality, clauses = meaning.modality, units_of(word, "clause")
    is_purpose = modality == "intention" and not any(c.values("governor") for c in clauses)
    if modality == "question" or is_purpose:  # not its own question, or its subject's intention
        modality = "possibility"
    finite = min([word, *units_of(word, "auxiliary")], key=lambda unit: unit.start)
    had = {"had-voice": word_of(word, "voice") or "active", "had-tag": finite.label}
    had["had-word"] = finite.word
    roles = [
        role
        for role in frame.roles
        if (role.label, role.text) in meaning.roles
        if role.label in CORE or not _only_joins(phrases[role], word, is_question)
    ]
    subjects = units_of(word, "surface-subject")
    if subjects and not any(_is_one_of(role, subjects) for role in roles):
        had["had-subject"] = subjects[0].lemma  # such as the "it" of "it is hard to say"
    own = [frame.predicate, *[role.span for role in frame.roles if role.label == "C-V"]]
    particle = word.particle if word.particle and _within(word.particle, own) else None
    origin = Origin(
        word.lemma if word.syn_class == "v" else "",
        particle.lemma if particle else "",
        {} if is_noun else had,
        tuple([{} if is_noun else _marks(role, frame, word, sentence) for role in roles]),
        frame.constructions if word.syn_class == "v" else (),
        next(_faults(word, frame, {role: phrases[role] for role in roles}, is_question), ""),
    )
    return replace(
        meaning,
        roles=tuple([(role.label, role.text) for role in roles]),
        tense=_tense(word, structure),
        aspects=tuple([aspect for aspect in ASPECTS if aspect in word.values("aspect")]),
        modality="question" if is_question else modality,
        from_noun=is_noun,
        origin=origin,
        trees={role.text: _piece(role, sentence, structure) for role in roles},
    )


def _marks(role: Role, frame: Frame, word: Unit, sentence: Sentence) -> dict[str, str]:
    """Where a role stood, and what punctuation set it off."""
    subjects, before = units_of(word, "surface-subject"), sentence.tokens[: role.start][-1:]
    left = [each for each in frame.roles if each.label in CORE and each.end <= word.start]
    subject = next((r for r in frame.roles if r.label in CORE and _is_one_of(r, subjects)), None)
    subject = subject or (left[-1] if left and not subjects else None)
    if role is subject:
        had = "subject"
    elif role.start > word.start:
        is_agent = word_of(word, "voice") == "passive" and _is_one_of(
            role, units_of(word, "subject")
        )
        had = "agent" if is_agent and role.label in CORE else "after"
    elif role.label in CORE:
        had = "moved"
    else:
        had = "middle" if subject and role.start >= subject.end else "front"
    is_set_off = had == "after" and before == (",",)
    has_comma = is_set_off or "," in sentence.tokens[role.start : role.end]
    goes_on = any(each.start > role.end for each in frame.roles)
    goes_on = bool(word.values("tense")) if role is subject else goes_on
    is_restricted = any(u.start == role.end for u in _modifiers(word))
    flags = {
        "quoted": before and before[0] in _QUOTES,
        "set-off": is_set_off,
        "restricted": is_restricted,
        "closed": has_comma and goes_on and sentence.tokens[role.end :][:1] == (",",),
    }
    return {"had": had} | {name: "yes" for name, holds in flags.items() if holds}


def _modifiers(word: Unit) -> Iterator[Unit]:
    """The clauses round a word that modify a noun."""
    while word.parent:
        word = word.parent
        yield from [word] if word.values("antecedent") else []


def _faults(
    word: Unit, frame: Frame, phrases: Mapping[Role, Unit | None], is_question: bool
) -> Iterator[str]:
    """Why no clause could say all that the sentence says with this frame."""
    for role, unit in phrases.items():
        if _is_wh(unit) and not is_question:
            yield f"“{role.text}” asks nothing here, and has no place in a clause of its own"
        inside = unit and unit.parent and unit.parent.syn_class in ("np", "nml")
        if unit and inside and unit.label in ("NML", "NN", "JJ"):
            yield f"{role.label} “{role.text}” is only part of a noun phrase"
    if word.syn_class != "v":
        return
    if word_of(word, "use") == "attributive":
        yield "its verb only describes a noun, and heads no clause"
    bare = [unit for unit in phrases.values() if unit and unit.words[-1].label in ("IN", "TO")]
    for unit in units_of(word, "stranded") + bare:
        yield f"“{unit.string}” stands apart from its noun phrase"
    needed = [unit for name in _NEEDED for unit in units_of(word, name) if unit.start > word.start]
    needed += [u for u in word.values("next") if u.slot_class in ("pp", "np", "adjp", "adj")]
    needed += [word.particle] if word.particle else []
    if word_of(word, "tense"):
        needed += [u for u in units_of(word, "surface-subject") if u.lemma not in ("it", "there")]
    for filler in (u for clause in units_of(word, "clause") for u in units_of(clause, "filler")):
        is_gap = filler.slot_class in ("np", "whnp") and word.values("object") in ((), (filler,))
        needed += [filler] if is_question or is_gap else []
    spans = [frame.predicate, *[role.span for role in frame.roles]]
    for unit in needed:
        if not any(span.start < unit.end and unit.start < span.end for span in spans):
            yield f"the frame has no role for “{unit.string}”"


def _tense(word: Unit, structure: InitialStructure) -> str | None:
    """Its own, or that of the smallest clause round it. The future is a role, "will"."""
    timed = [
        (verb is not word, clause.end - clause.start, word_of(verb, "tense"))
        for verb in structure.words
        for clause in units_of(verb, "clause")
        if word_of(verb, "tense") and clause.start <= word.start < clause.end
    ]
    if word_of(word, "use") == "main" and any(u.label == "MD" for u in units_of(word, "auxiliary")):
        return "present"
    return min(timed)[2].replace("future", "present") if timed else None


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


def _only_joins(modifier: Unit | None, word: Unit, is_question: bool) -> bool:
    """Whether it only ties the clause to another, as in "when she left" and "a way to leave"."""
    above = modifier and modifier.parent
    if modifier and above and modifier.syn_class == above.syn_class == "np":
        return word.syn_class == "v" and modifier.end <= word.start
    return _is_wh(modifier) and not is_question


def _is_wh(unit: Unit | None) -> bool:
    return unit is not None and unit.label.startswith("W")


def _is_one_of(role: Role, units: list[Unit]) -> bool:
    return any(role.start < unit.end and unit.start < role.end for unit in units)


def _within(unit: Unit, spans: list[Span]) -> bool:
    return any(span.start <= unit.start < span.end for span in spans)
