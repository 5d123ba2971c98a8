"""VerbAtlas's mapping from PropBank, which users supply: its licence keeps it out of this package.

pb2va.tsv           give.01>va:0001f   A0>Agent   A1>Theme
VA_frame_info.tsv   va:0001f   TRANSFER   ...
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cxg.corpus.labels import long_label, roleset_name
from cxg.errors import InputError
from cxg.files import StrPath, read_lines
from cxg.frames import Frame, FrameSet

# In frame files 3.1 these have the number of another sense of their first word.
_NUMBERED_APART = {"get_grip.02", "go_down_on.04", "tag_team.01"}


class Mapped(NamedTuple):
    """A roleset in VerbAtlas's terms."""

    frame: str
    roles: dict[str, str]  # "ARG0": "Agent"


def load(path: StrPath) -> dict[str, Mapped]:
    """Each roleset's frame and roles, from pb2va.tsv or the folder that holds it.

    Frames go by their names if VA_frame_info.tsv lies beside it, and by their ids if not.
    """
    file = Path(path) / "pb2va.tsv" if Path(path).is_dir() else Path(path)
    info = file.with_name("VA_frame_info.tsv")
    names = {row[0].lower(): row[1] for _, row in _rows(info) if row[1:]} if info.exists() else {}
    mapping: dict[str, Mapped] = {}
    for number, row in _rows(file):
        pairs = [cell.split(">") for cell in row]
        if not mapping and all(len(pair) == 1 for pair in pairs):
            continue  # the release's title
        if not all(len(pair) == 2 and all(pair) for pair in pairs):
            raise InputError("expected a line like give.01>va:0001f A0>Agent", file, number)
        (roleset, frame), *roles = pairs
        mapping[roleset_name(roleset)] = Mapped(
            names.get(frame.lower(), frame), {long_label(label): role for label, role in roles}
        )
    if not mapping:
        raise InputError("no PropBank to VerbAtlas mapping here", file)
    return mapping


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    for number, line in read_lines(path):
        cells = re.findall(r'[^\s,;"]+', re.sub(r" *> *", ">", line))
        if cells and not cells[0].startswith("#"):
            yield number, cells


def find(roleset: str, mapping: Mapping[str, Mapped]) -> Mapped | None:
    """A roleset's entry. VerbAtlas leaves out particles: its give.07 is give_up.07."""
    if roleset in mapping or roleset in _NUMBERED_APART:
        return mapping.get(roleset)
    return mapping.get(re.sub(r"_.*(?=\.)", "", roleset))


def relabel(frameset: FrameSet, mapping: Mapping[str, Mapped]) -> FrameSet:
    """The frames that VerbAtlas covers, in its terms. Modifiers that it lacks stay as they are."""
    frames = [_frame(f, mapped) for f in frameset if (mapped := find(f.roleset, mapping))]
    return replace(frameset, frames=tuple(frames))


def _frame(frame: Frame, mapped: Mapped) -> Frame:
    roles = []
    for role in frame.roles:
        prefix = role.label[:2] if role.label.startswith(("C-", "R-")) else ""
        label = role.label.removeprefix(prefix)
        if label in mapped.roles:
            roles.append(replace(role, label=prefix + mapped.roles[label]))
        elif label.startswith("ARGM") or label == "V":
            roles.append(role)
    return replace(frame, roleset=mapped.frame, roles=tuple(roles))
