"""Teaching a grammar of dependency trees, which has no clause constructions to lean on.

A role is singled out by the relations on the way to it. The changes come from the widest to the
narrowest: any phrase there with that marker, one with that head word, and just beside these words.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from cxg.constructions.construction import is_guess
from cxg.corpus.labels import role_feature
from cxg.english.text import tokenise
from cxg.errors import CxgError
from cxg.fcg.dependencies import ancestors
from cxg.fcg.tokens import suggestion
from cxg.fcg.units import HEAD, Unit
from cxg.frames import Role
from cxg.learning.teaching.conditions import surroundings, value
from cxg.learning.teaching.examples import Example
from cxg.learning.teaching.scene import RARE, Candidate, Scene, placed
from cxg.parser.parsers import tokeniser
from cxg.parser.parsing import Parser
from cxg.sentence import Sentence, Span


def in_parsers_tokens(example: Example, parser: Parser) -> Example:
    """The example as the parser cuts it, unless it gives its own tokens."""
    old = example.sentence
    new = tokeniser(parser)(old.text, old.id)
    if new.tokens == old.tokens or tokenise(old.text).tokens != old.tokens:
        return example
    before, after = _edges(old), _edges(new)

    def moved(span: Span) -> Span:
        if not {before[span.start], before[span.end]} <= {*after}:
            raise CxgError(f"{example.place}: the brackets round {span.text} cut through a token")
        return new.span(after.index(before[span.start]), after.index(before[span.end]))

    if frame := example.frame:
        roles = [Role(role.label, moved(role.span)) for role in frame.roles]
        frame = replace(frame, predicate=moved(frame.predicate), roles=tuple(roles))
    return Example(new, moved(example.predicate), frame, example.place)


def _edges(sentence: Sentence) -> list[int]:
    """Where the tokens start and end, if spaces do not count."""
    return [0, *accumulate([len("".join(token.split())) for token in sentence.tokens])]


def as_annotated(scene: Scene) -> Example:
    """The example as the grammar's corpus would have it: in its spelling, and perhaps by heads."""
    example, grammar = scene.example, scene.grammar
    if not (frame := example.frame):
        return example
    roles = []
    for role in frame.roles:
        if not (label := grammar.labels.get(role_feature(role.label))):
            meant = suggestion(role.label, grammar.labels.values())
            raise CxgError(f"{example.place}: the grammar has no role {role.label}{meant}")
        unit, span = scene.window.structure.covering(role.start, role.end), role.span
        if unit and unit.label not in grammar.trees.scheme.relations:
            cause = f"the grammar never met the relation {unit.label}, which {span.text} has"
            raise CxgError(f"{example.place}: {cause}")
        if unit and grammar.trees.roles_are_heads:
            span = example.sentence.span(unit.start, unit.end)
        roles.append(Role(label, span))
    roleset = grammar.spellings.get(frame.roleset.lower(), frame.roleset)
    if is_guess(roleset):
        raise CxgError(f"{example.place}: {roleset} is no roleset")
    return example._replace(frame=replace(frame, roleset=roleset, roles=tuple(roles)))


def role_changes(scene: Scene) -> Iterator[Candidate]:
    """Those for one fault: a missing role first, since giving it may displace wrong ones."""
    assert scene.wanted
    word, roleset, faults, wanted = (
        scene.word,
        scene.wanted.roleset,
        scene.faults,
        placed(scene.wanted),
    )
    label, start, end = fault = min(faults, key=lambda role: (role not in wanted, role[1:]))
    if not (unit := scene.window.structure.covering(start, end, word)) or unit.head is word:
        return
    is_single = "ARGM" not in label and [role[0] for role in wanted].count(label) == 1
    operator, verdict = (":=" if is_single else "+=", "") if fault in wanted else ("-=", "not ")
    prefix = f"{roleset}:{verdict.replace('t ', '-')}{label.lower()}-"
    anchor = f"?word lemma={value(word.lemma)} roleset={value(roleset.lower())}"

    def works(after: Scene) -> bool:
        return after.has_sense and after.faults <= faults - {fault}

    displaced = [r for r in scene.found.roles if r.start == start] if scene.found else []
    against = max([scene.times_seen(role.construction) for role in displaced], default=0)
    if not is_single or fault not in wanted:  # a modifier's label follows from its words
        against = max(against, RARE + 1)
    for phrase, conditions, is_wide in _rungs(word, unit):
        name = prefix + "-".join(filter(None, [unit.slot_class, unit.marker]))
        learned = f"With {roleset}, {phrase} is {verdict}{label}"
        merges = f"?word {role_feature(label)}{operator}?role"
        change = scene.written("construction", name, learned, [anchor, *conditions], merges)
        yield Candidate(change, works, against * is_wide, f"{re.escape(prefix)}.*")


def _rungs(word: Unit, unit: Unit) -> Iterator[tuple[str, list[str], bool]]:
    """The unit in words, the conditions that single it out, and whether they hold for any word."""
    way, marker = [*_way(word, unit)], unit.marker
    way[-1] += f" marker={value(marker)}" if marker else " marker!=*"
    phrase = "its governor" if unit.slot_class == HEAD else f"the {unit.slot_class}"
    phrase += f" with the marker '{marker}'" * bool(marker)
    yield phrase, way, True
    headed = [*way, f"?role headword={value(unit.content.lemma)}"]
    yield (phrase := f"{phrase}, if it is '{unit.content.lemma}',"), headed, False
    for lines, words in surroundings(word):
        yield f"{phrase} in '{words}',", headed + lines, False


def _way(word: Unit, unit: Unit) -> Iterator[str]:
    """A line for each step, up from the word's own phrase and down to `?role`."""
    ups, downs = [*ancestors(word)], [unit, *ancestors(unit)]
    turn = next(phrase for phrase in ups if phrase in downs)
    yield f"?word parent={(last := '?phrase')}"
    for height, below in enumerate(ups[: ups.index(turn)], 1):
        yield f"{last} class={value(below.syn_class)} parent={(last := f'?above-{height}')}"
    for depth, lower in reversed([*enumerate(downs[: downs.index(turn)])]):
        name = f"?host-{depth}" if depth else "?role"
        yield f"{last} child={name} {name} slot-class={value(lower.slot_class)}"
        last = name
