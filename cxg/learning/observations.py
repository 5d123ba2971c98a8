"""Lining an annotated frame up with the units of its sentence's tree."""

from collections import Counter
from typing import NamedTuple

from cxg.fcg.units import InitialStructure, Unit
from cxg.frames import Frame

NO_TREE = "sentences without a tree"
NO_CONSTITUENT = "roles that are no constituent"
INCOMPLETE = "frames with a core role that is no constituent"
HIDDEN_LEMMA = "lexical constructions of nouns and adjectives whose words are hidden"
OVER_PREDICATE = "roles that overlap their predicate or another role"
MISTAGGED = "frames on a word that the parser took for no verb, noun or adjective"
RARE_SLOT = "roles on a path that almost never leads to one"


class Observation(NamedTuple):
    """An annotated frame, with units in place of its spans."""

    roleset: str
    word: Unit
    particle: str  # if it is part of the predicate
    roles: list[tuple[str, Unit]]
    complete: bool  # every core role is among them


def observe(frame: Frame, structure: InitialStructure, skipped: Counter[str]) -> Observation | None:
    """None if the predicate lies in another window of a long sentence."""
    inside = frame.predicate.start <= frame.evoking_token < frame.predicate.end
    word = structure.word_at(frame.evoking_token if inside else frame.predicate.start)
    if word is None:
        return None
    particle = word.particle
    takes_particle = particle is not None and word.start < particle.start < frame.predicate.end
    roles: list[tuple[str, Unit]] = []
    complete = True
    taken = word.start, word.end
    for role in frame.roles:
        unit = structure.covering(role.start, role.end, word)
        if role.label == "C-V" and unit is not None and unit is particle:
            takes_particle = True
        elif unit is None:
            skipped[NO_CONSTITUENT] += 1
            complete = complete and "ARGM" in role.label
        elif unit.start <= word.start < unit.end or (roles and unit.start < taken[1]):
            skipped[OVER_PREDICATE] += 1
        else:
            roles.append((role.label, unit))
            taken = unit.start, unit.end
    particle_lemma = particle.lemma if particle and takes_particle else ""
    return Observation(frame.roleset, word, particle_lemma, roles, complete)
