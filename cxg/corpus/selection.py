"""The paper's learning configurations: which roles and rolesets to learn from, and to score."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from cxg.errors import UsageError
from cxg.frames import Frame

# The list that the paper's experiments used, though its text also names "do".
AUXILIARIES = frozenset(
    [f"be.{sense:02}" for sense in range(1, 4)]
    + [f"have.{sense:02}" for sense in range(1, 12)]
    + ["get.03", "get.06", "get.24"]
)


@dataclass(frozen=True, slots=True)
class Selection:
    """The roles and rolesets that count."""

    core_only: bool = False
    excluded: frozenset[str] = frozenset()

    @classmethod
    def parse(cls, roles: str = "all", exclude: str | Iterable[str] = ()) -> "Selection":
        """From the values of --roles and --exclude.

        >>> sorted(Selection.parse("core", "Say.01, make.lv").excluded)
        ['make.LV', 'say.01']
        """
        if roles.lower() not in ("core", "all"):
            raise UsageError(f"roles must be core or all, not {roles!r}")
        excluded: set[str] = set()
        names = exclude if isinstance(exclude, str) else ",".join(exclude)
        for name in re.findall(r"[^,\s]+", names.lower()):
            stem, _, sense = name.rpartition(".")
            if name != "auxiliaries" and not (stem and sense):
                raise UsageError(
                    f"cannot exclude {name!r}: give auxiliaries or rolesets like be.01"
                )
            excluded |= {f"{stem}.{sense.upper()}"} if stem else AUXILIARIES
        return cls(roles.lower() == "core", frozenset(excluded))

    def frames(self, frames: Iterable[Frame]) -> list[Frame]:
        """The selected frames, with only their selected roles."""
        kept = [frame for frame in frames if frame.roleset not in self.excluded]
        return [_without_modifiers(frame) for frame in kept] if self.core_only else kept


EVERYTHING = Selection()


def _without_modifiers(frame: Frame) -> Frame:
    return replace(frame, roles=tuple(role for role in frame.roles if "ARGM" not in role.label))
