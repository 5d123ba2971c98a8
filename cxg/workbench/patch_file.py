"""The patch that the workbench writes, and beside it the changes that are not yet kept."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cxg.errors import CxgError, InputError
from cxg.files import replacing
from cxg.frames import Record
from cxg.grammar.patch import growing_patch, locked, patch_text, write_patch

UNKEPT = ".unkept"


class Change(NamedTuple):
    """A lesson or an edit that is not yet kept."""

    text: str  # the whole patch after it
    record: Record
    words: list[str] | None = None  # only sentences with one can change; None for an edit


class PatchFile:
    """It need not exist yet. Standard input and pipes are read once, and never written."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.is_writable = path != "-" and (Path(path).is_file() or not Path(path).exists())
        self.text = growing_patch(path) if self.is_writable else patch_text(path)

    def read(self) -> str:
        """What it now holds."""
        return growing_patch(self.path) if self.is_writable else self.text

    def write(self, text: str) -> None:
        """Replace it, unless another program has changed it since it was read."""
        with locked(self.path):
            if self.read() != self.text:
                raise CxgError(f"another program has just changed {self.path}: keep once more")
            write_patch(self.path, text)
        self.text = text


class Journal:
    """Where changes wait out a stop or a crash. It belongs to the first server on its patch."""

    def __init__(self, patch: str) -> None:
        self.path = Path(patch + UNKEPT)
        self._lock = locked(self.path)
        with suppress(TimeoutError):
            self._lock.acquire(blocking=False)
        self._is_ours = self._lock.is_locked

    def read(self) -> tuple[str, list[Change]]:
        """The text that the changes were made on, and the changes."""
        if not (self._is_ours and self.path.exists()):
            return "", []
        try:
            held = json.loads(patch_text(self.path))
            return held["kept"], [Change(**change) for change in held["changes"]]
        except (ValueError, KeyError, TypeError):
            cause = "this is no record of unkept changes: move it away"
            raise InputError(cause, self.path) from None

    def write(self, kept: str, changes: Sequence[Change]) -> bool:
        """Whether the changes could be recorded."""
        if self._is_ours:
            with suppress(CxgError, OSError):
                if changes:
                    held = {"kept": kept, "changes": [change._asdict() for change in changes]}
                    with replacing(self.path) as scratch:
                        scratch.write_text(json.dumps(held, indent=1))
                else:
                    self.path.unlink(missing_ok=True)
                return True
        return False

    def close(self) -> None:
        """Leave it to the next server."""
        self._is_ours = False
        self._lock.release()
