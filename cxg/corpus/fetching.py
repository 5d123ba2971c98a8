"""The public corpora: where they are pinned, how they are built, and what must come of it.

GitHub does not promise that an archive keeps its bytes, so the checksums are of what we build.
"""

import hashlib
import logging
import lzma
import os
import tarfile
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cxg.corpus import joining
from cxg.corpus.downloading import Progress, download
from cxg.corpus.writing import writing
from cxg.errors import InputError, UsageError
from cxg.files import StrPath, read_lines

log = logging.getLogger(__name__)

HOST = "https://github.com"


class Source(NamedTuple):
    """The files that we take from one commit of a repository."""

    repository: str
    commit: str
    wanted: str  # a pattern for the paths that we take from it


class Corpus(NamedTuple):
    """How a corpus is built from its sources, and the checksums of the result."""

    sources: list[Source]
    build: Callable[[Path, Path], object]  # from the folder of sources to the folder of results
    folder: str
    checksums: dict[str, str]
    unpinned: tuple[str, ...] = ()  # kept if the sources give them, though we know no checksum
    caveat: str = ""


def _release(folder: str) -> Source:
    wanted = rf"docs/evaluation/[^/]+\.txt|data/{folder}/.+\.gold_skel"
    return Source("propbank/propbank-release", "4abade0b", wanted)


def _build_ewt(sources: Path, results: Path) -> None:
    joining.join(sources, sources, results)


def _build_skeletons(sources: Path, results: Path) -> None:
    for split, files in joining.split_files(sources, "ontonotes").items():
        with writing(results / f"{split}.gold_skel.xz") as file:
            file.writelines(map(joining.sentence_text, joining.skeleton_sentences(files)))


def _build_frames(name: str, sources: Path, results: Path) -> None:
    with tarfile.open(results / name, "w:xz", preset=1, format=tarfile.GNU_FORMAT) as archive:
        for file in sorted(sources.iterdir()):
            archive.add(file, file.name)


def _frames(version: str, commit: str, checksum: str, caveat: str = "") -> Corpus:
    name = f"propbank-frames-{version}.tar.xz"
    source = Source("propbank/propbank-frames", commit, r"frames/[^/]+\.(?:xml|dtd)|LICENSE")
    return Corpus([source], partial(_build_frames, name), "frames", {name: checksum}, (), caveat)


CORPORA = {
    "ewt": Corpus(
        [
            _release("google/ewt"),
            Source(
                "UniversalDependencies/UD_English-EWT",
                "15d613d8",
                r"not-to-release/sources/.+\.conllu",
            ),
        ],
        _build_ewt,
        "ewt",
        {
            "train.gold_conll.xz": "67df5fd1826046ea8151d3100946f060",
            "dev.gold_conll.xz": "6e04d541729dafd0f64c699b8d71dca4",
            "train.txt": "7a6fe8826ec116baa336ab80ed336268",
            "dev.txt": "653468028de682f870bca41cc506381a",
        },
        ("test.gold_conll.xz", "test.txt"),
    ),
    "ontonotes-skeletons": Corpus(
        [_release("ontonotes")],
        _build_skeletons,
        "ontonotes",
        {
            "train.gold_skel.xz": "c7659b71be0ad7eab7b81db19060900f",
            "dev.gold_skel.xz": "d45ed09021104caaa0a7dab753d2e7a0",
        },
        ("test.gold_skel.xz",),
    ),
    "frames": _frames("3.1", "ccafedad", "b0ba048e519626eb1a3b857c6867285b"),
    "frames-3.4": _frames(
        "3.4",
        "c66e0ccf",
        "7cd1f4739e7ac792505636f705b06e2c",
        "frames-3.4 is commit c66e0ccf, which is 104 commits past the tag of 3.4: cite the commit",
    ),
}


def cache_folder() -> Path:
    """Where downloads are kept."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cxg")


def fetch(
    name: str,
    root: StrPath | None = None,
    mirror: str | None = None,
    progress: Progress = lambda chunks, _: chunks,
) -> list[Path]:
    """The files of a corpus below `root`, downloaded and built unless they are there and sound.

    `mirror` takes the place of GitHub's address, or is the URL of one archive of all the sources.
    """
    if (corpus := CORPORA.get(name.lower())) is None:
        raise UsageError(f"unknown corpus {name!r}: choose from {', '.join(CORPORA)}")
    if corpus.caveat:
        log.warning("%s", corpus.caveat)
    folder = Path(cache_folder() if root is None else root, corpus.folder)
    if _unsound(corpus, folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetching-", dir=folder.parent) as scratch:
            results = _build(corpus, Path(scratch), mirror or HOST, progress)
            folder.mkdir(exist_ok=True)
            # The checked files go last, so that an interrupted move is done again.
            for file in [*corpus.unpinned, *corpus.checksums]:
                if (results / file).exists():
                    (results / file).replace(folder / file)
    files = [folder / file for file in [*corpus.checksums, *corpus.unpinned]]
    return [file for file in files if file.exists()]


def content_checksum(path: Path) -> str:
    """Half the SHA-256 of a file's text, or of an archive's frame files, however compressed."""
    digest = hashlib.sha256()
    if path.name.endswith(".tar.xz"):
        with tarfile.open(path) as archive:
            files = {
                Path(member.name).name: file.read()
                for member in archive
                if member.name.endswith(".xml") and (file := archive.extractfile(member))
            }
        for name, content in sorted(files.items()):
            digest.update(f"{name} {len(content)}\n".encode() + content)
    else:
        for _, line in read_lines(path):
            digest.update(line.encode())
    return digest.hexdigest()[:32]


def _build(corpus: Corpus, scratch: Path, mirror: str, progress: Progress) -> Path:
    sources, results = scratch / "sources", scratch / "results"
    sources.mkdir()
    results.mkdir()
    if mirror.lower().endswith((".tar", ".tar.gz", ".tar.xz", ".tgz")):
        download(mirror, "|".join(source.wanted for source in corpus.sources), sources, progress)
    else:
        for repository, commit, wanted in corpus.sources:
            url = f"{mirror.rstrip('/')}/{repository}/archive/{commit}.tar.gz"
            download(url, wanted, sources, progress)
    try:
        corpus.build(sources, results)
    except InputError as error:
        cause = str(error).replace(f"{scratch}{os.sep}", "")
        raise InputError(f"cannot build the corpus from this download: {cause}", mirror) from error
    if unsound := _unsound(corpus, results):
        cause = f"these are not the pinned sources: the checksum of {unsound} is wrong"
        raise InputError(cause, mirror)
    return results


def _unsound(corpus: Corpus, folder: Path) -> str | None:
    """The first file that is missing, damaged or other than it should be."""
    for file, checksum in corpus.checksums.items():
        try:
            if content_checksum(folder / file) != checksum:
                return file
        except (InputError, OSError, EOFError, tarfile.TarError, lzma.LZMAError):
            return file
    return None
