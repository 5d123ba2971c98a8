"""Taking the files that we need from a tar archive at a URL."""

import io
import lzma
import re
import shutil
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Callable, Iterable, Iterator
from gzip import BadGzipFile
from http.client import HTTPException
from pathlib import Path
from typing import IO

from cxg.errors import InputError

MAX_BYTES = 4 << 30  # of a download, and of what it unpacks to
TIMEOUT = 60  # seconds of silence

Progress = Callable[[Iterable[bytes], str], Iterable[bytes]]


def download(url: str, wanted: str, folder: Path, progress: Progress) -> None:
    """Unpack the files that match the pattern `wanted`, below whatever top folder, to `folder`."""
    with tempfile.TemporaryFile(dir=folder) as file:
        for chunk in progress(_chunks(url), f"MB of {url}"):
            file.write(chunk)
        file.seek(0)
        try:
            _unpack(file, re.compile(rf"(?:\./)?(?:[^/]+/)?({wanted})"), folder, url)
        except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error, BadGzipFile) as error:
            raise InputError("the download is damaged, or is no tar archive", url) from error


def _chunks(url: str) -> Iterator[bytes]:
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT) as response:
            size, stated = 0, response.headers.get("Content-Length", "")
            while chunk := response.read(1 << 20):
                if (size := size + len(chunk)) > MAX_BYTES:
                    raise InputError(f"the download is larger than {MAX_BYTES >> 30} GB", url)
                yield chunk
            if stated.isdecimal() and size < int(stated):
                raise InputError(f"the download broke off at {size} of {stated} bytes", url)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"cannot download: {getattr(error, 'reason', error)}", url) from error


def _unpack(file: IO[bytes], wanted: re.Pattern[str], folder: Path, url: str) -> None:
    size = 0
    with tarfile.open(fileobj=file) as archive:
        for member in archive:
            if (size := size + member.size) > MAX_BYTES:
                raise InputError(f"the download unpacks to more than {MAX_BYTES >> 30} GB", url)
            match = wanted.fullmatch(member.name)
            if not (match and member.isfile()) or re.search(r"(^|/)\.|[\\:]", match[1]):
                continue
            target = folder / match[1]
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as copy:
                shutil.copyfileobj(archive.extractfile(member) or io.BytesIO(), copy)
        archive.fileobj.read(1 << 20)  # the compression's own check stands after the last file
