"""The one file that the workbench may write."""

from pathlib import Path

from cxg.errors import CxgError
from cxg.grammar.patch import growing_patch, locked, patch_text, write_patch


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
                raise CxgError(
                    f"another program has changed {self.path}, so it was not written: "
                    "download the patch to save your changes, and then read the file again"
                )
            write_patch(self.path, text)
        self.text = text
