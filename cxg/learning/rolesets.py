"""Joining releases of the frame files. An earlier one's rolesets stand, and a later one adds."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cxg.frames import Roleset

ALIKE = 0.4  # the share of words by which two definitions under one name are of one sense
RENAMED = 0.7  # and by which they are so under two names


class Joined(NamedTuple):
    """All rolesets, and the name that stands for each one that a later release renumbered."""

    rolesets: dict[str, Roleset]
    renamed: dict[str, str]


def join(releases: Iterable[Mapping[str, Roleset]]) -> Joined:
    """A later release gives new rolesets, and new aliases and links for the senses that were there.

    A new name is no new sense if the release has dropped a roleset of the same word with much the
    same definition. It would be that one's rival for ever, with nothing to tell them apart.
    """
    rolesets: dict[str, Roleset] = {}
    renamed: dict[str, str] = {}
    for release in releases:
        dropped = {name: roleset for name, roleset in rolesets.items() if name not in release}
        for name, later in release.items():
            if name not in rolesets and (earlier := _earlier_name(name, later, dropped)):
                renamed[name] = earlier
            standing = rolesets.setdefault(renamed.get(name, name), later)
            if later != standing and _likeness(standing, later) >= ALIKE:
                rolesets[renamed.get(name, name)] = standing._replace(
                    aliases=tuple(dict.fromkeys(standing.aliases + later.aliases)),
                    framenet=later.framenet or standing.framenet,
                    verbnet=later.verbnet or standing.verbnet,
                )
    return Joined(rolesets, renamed)


def _earlier_name(name: str, later: Roleset, dropped: Mapping[str, Roleset]) -> str | None:
    lemmas = _lemmas(name, later)
    likeness, earlier = max(
        [(_likeness(old, later), n) for n, old in dropped.items() if lemmas & _lemmas(n, old)],
        default=(0.0, None),
    )
    return earlier if likeness >= RENAMED else None


def _lemmas(name: str, roleset: Roleset) -> set[str]:
    """The first words of its name and aliases: `take_place.14` was once `take.14`."""
    return {re.split(r"[_.]", each)[0] for each in (name, *[a for a, _ in roleset.aliases])}


def _likeness(first: Roleset, second: Roleset) -> float:
    one, other = (
        set(re.findall(r"[a-z]+", " ".join([each.description, *each.roles.values()]).lower()))
        for each in (first, second)
    )
    return len(one & other) / max(min(len(one), len(other)), 1)
