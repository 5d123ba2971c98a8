"""The one file that the workbench may write."""

import codecs
from pathlib import Path

from cxg.errors import CxgError
from cxg.files import COMPRESSIONS, replacing
from cxg.grammar.patch import growing_patch, patch_text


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
        """Replace it whole or not at all. Its line ends and byte order mark stay as they were."""
        if self.read() != self.text:
            raise CxgError(
                f"another program has changed {self.path}, so it was not written: "
                "download the patch to save your changes, and then read the file again"
            )
        path, first = Path(self.path), b""
        opener = COMPRESSIONS.get(path.suffix.lower(), open)
        if path.exists():
            with opener(path, "rb") as old:
                first = old.readline()
        encoding = "utf-8-sig" if first.startswith(codecs.BOM_UTF8) else "utf-8"
        newline = "\r\n" if first.endswith(b"\r\n") else "\n"
        with replacing(path) as scratch, opener(scratch, "wb") as new:
            new.write(text.replace("\n", newline).encode(encoding))
        self.text = text
