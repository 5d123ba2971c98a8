"""Fetching, always from a server of our own on the loopback address."""

import hashlib
import io
import lzma
import tarfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from cxg.corpus import downloading, fetching
from cxg.errors import InputError

RELEASE = "/propbank/propbank-release/archive/4abade0b.tar.gz"
TREEBANK = "/UniversalDependencies/UD_English-EWT/archive/15d613d8.tar.gz"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if (body := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.withheld = {}, [], 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def archive(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz", compresslevel=1) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def small_release(server, monkeypatch, gold_conll):
    """A release of one document, pinned in the place of the OntoNotes skeletons."""
    checksums = {"dev.gold_skel.xz": hashlib.sha256(gold_conll.encode()).hexdigest()[:32]}
    corpus = fetching.CORPORA["ontonotes-skeletons"]._replace(checksums=checksums)
    monkeypatch.setitem(fetching.CORPORA, "small", corpus)
    files = {
        "top/docs/evaluation/ontonotes-dev-list.txt": b"ontonotes/absent\nontonotes/a\n",
        "top/data/ontonotes/a.gold_skel": gold_conll.replace(" ", "   ").encode(),
    }
    server.files[RELEASE] = archive(files)
    return files


def test_ewt_is_fetched_checked_and_then_cached(
    cxg_command, server, corpora, upstream, tmp_path, monkeypatch
):
    for path, name in [(RELEASE, "propbank-release"), (TREEBANK, "UD_English-EWT")]:
        files = [file for file in (upstream / name).rglob("*") if file.is_file()]
        server.files[path] = archive({str(f.relative_to(upstream)): f.read_bytes() for f in files})
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for _ in range(2):
        paths = cxg_command("corpus", "fetch", "ewt", "--mirror", server.url).stdout.splitlines()
        assert paths[1] == str(tmp_path / "cxg/ewt/dev.gold_conll.xz")
        assert server.requests == [RELEASE, TREEBANK]
    built, real = Path(paths[1]), corpora / "ewt/dev.gold_conll.xz"
    assert lzma.decompress(built.read_bytes()) == lzma.decompress(real.read_bytes())


def test_frames_come_from_one_archive(server, tmp_path, monkeypatch):
    checksum = hashlib.sha256(b"go.xml 11\n<frameset/>").hexdigest()[:32]
    monkeypatch.setitem(fetching.CORPORA, "frames", fetching._frames("0", "abc", checksum))
    server.files["/f.tgz"] = archive({"top/frames/go.xml": b"<frameset/>", "top/other.txt": b""})
    (path,) = fetching.fetch("frames", tmp_path, f"{server.url}/f.tgz")
    with tarfile.open(path) as frames:
        assert frames.getnames() == ["frames", "frames/go.xml"]


@pytest.mark.parametrize("name", ["ontonotes-skeletons", "frames", "frames-3.4"])
def test_the_pins_are_those_of_the_real_corpora(corpora, name):
    corpus = fetching.CORPORA[name]
    for file, checksum in corpus.checksums.items():
        assert fetching.content_checksum(corpora / corpus.folder / file) == checksum


def test_a_damaged_cache_is_fetched_again(server, small_release, tmp_path, gold_conll):
    (path,) = fetching.fetch("small", tmp_path, server.url)
    path.write_bytes(path.read_bytes()[:-9])
    assert fetching.fetch("small", tmp_path, server.url) == [path]
    assert lzma.decompress(path.read_bytes()).decode() == gold_conll


@pytest.mark.parametrize(
    ("damage", "withheld", "message"),
    [
        (lambda body: body[:100], 50, "broke off"),
        (lambda body: body[:100], 0, "damaged"),
        (lambda body: body[:-8] + bytes(8), 0, "damaged"),
        (lambda body: b"<html>Please sign in</html>", 0, "no tar archive"),
        (lambda body: archive({"top/README": b"moved"}), 0, "cannot build"),
        (lambda body: None, 0, "cannot download: Not Found"),
    ],
)
def test_a_broken_download_leaves_nothing(
    server, small_release, tmp_path, damage, withheld, message
):
    server.files[RELEASE], server.withheld = damage(server.files[RELEASE]), withheld
    with pytest.raises(InputError, match=message):
        fetching.fetch("small", tmp_path, server.url)
    assert list(tmp_path.iterdir()) == []


def test_other_content_is_refused(server, small_release, tmp_path):
    changed = {name: text.replace(b"ARG0", b"ARG1") for name, text in small_release.items()}
    server.files[RELEASE] = archive(changed)
    with pytest.raises(InputError, match=r"checksum of dev\.gold_skel\.xz is wrong"):
        fetching.fetch("small", tmp_path, server.url)
    assert list(tmp_path.iterdir()) == []


def test_an_archive_writes_nothing_outside_its_folder(server, small_release, tmp_path):
    stray = "top/data/ontonotes/../../../../stray.gold_skel"
    server.files[RELEASE] = archive({**small_release, stray: b"stray"})
    fetching.fetch("small", tmp_path, server.url)
    assert [file.name for file in tmp_path.iterdir()] == ["ontonotes"]


@pytest.mark.parametrize(("limit", "message"), [(10, "is larger"), (5000, "unpacks to more")])
def test_an_oversized_download_is_refused(server, tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(downloading, "MAX_BYTES", limit)
    server.files[RELEASE] = archive({"top/zeros": bytes(10_000)})
    with pytest.raises(InputError, match=message):
        fetching.fetch("ewt", tmp_path, server.url)


def test_an_unknown_name_lists_the_known(cxg_command, server, tmp_path):
    result = cxg_command(
        "corpus", "fetch", "brown", "-o", tmp_path, "--mirror", server.url, status=2
    )
    assert "choose from ewt, ontonotes-skeletons, frames" in result.stderr
