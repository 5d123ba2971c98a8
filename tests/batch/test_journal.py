import bz2
import gzip
import lzma
from contextlib import closing

import pytest

from cxg.batch.journal import ResumableFile, journal_path
from cxg.batch.tally import Tally
from cxg.errors import InputError

CHUNKS = [["one"], ["two"], ["three"]]
WHOLE = b"one\ntwo\nthree\n"


def run(path, chunks=CHUNKS, *, resume=False, finish=True, grammar="a"):
    """Returns the chunks that had to be done, and how many sentences earlier runs refused."""
    with closing(ResumableFile(path, {"--grammar": grammar}, resume)) as file:
        done = list(file.remaining(chunks, tally := Tally()))
        for [word] in done:
            file.write(f"{word}\n".encode(), [[], ["refused"]])
        if finish:
            file.finish()
        return done, tally.sentences["refused"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_wherever_the_two_files_are_cut_the_bytes_come_out_the_same(out):
    run(out, finish=False)
    journal = journal_path(out).read_bytes()
    line_ends = [at + 1 for at, byte in enumerate(journal) if byte == 10]
    for journal_size in [0, *line_ends, *(end - 1 for end in line_ends)]:
        for size in range(len(WHOLE) + 1):
            out.write_bytes(WHOLE[:size])
            journal_path(out).write_bytes(journal[:journal_size])
            done, refused = run(out, resume=True)
            assert out.read_bytes() == WHOLE
            assert not journal_path(out).exists()
            kept = min(WHOLE[:size].count(b"\n"), max(0, journal[:journal_size].count(b"\n") - 1))
            assert (done, refused) == (CHUNKS[kept:], kept)


@pytest.mark.parametrize("name, module", [("out.gz", gzip), ("out.xz", lzma), ("out.bz2", bz2)])
def test_compressed_files_resume_too(tmp_path, name, module):
    out = tmp_path / name
    run(out, finish=False)
    whole = out.read_bytes()
    out.write_bytes(whole[:-5])
    assert run(out, resume=True)[0] == CHUNKS[2:]
    assert out.read_bytes() == whole and module.decompress(whole) == WHOLE


def test_damaged_output_is_done_again(out):
    run(out, finish=False)
    out.write_bytes(WHOLE.replace(b"two", b"\0\0\0"))
    assert run(out, resume=True)[0] == CHUNKS[1:]
    assert out.read_bytes() == WHOLE


@pytest.mark.parametrize(
    "finished, change, cause",
    [
        (False, {"grammar": "b"}, "--grammar changed"),
        (False, {"chunks": [["one"], ["2"], ["three"]]}, "the input has changed"),
        (False, {"chunks": CHUNKS[:1]}, "the input has changed"),
        (True, {"chunks": [["one"], ["2"], ["three"]]}, "have changed"),
        (True, {"chunks": CHUNKS[:1]}, "have changed"),
    ],
)
def test_another_run_is_refused_and_changes_nothing(out, finished, change, cause):
    run(out, finish=finished)
    before = {file: file.read_bytes() for file in out.parent.iterdir()}
    with pytest.raises(InputError, match=f"cannot resume: .*{cause}"):
        run(out, resume=True, **change)
    assert {file: file.read_bytes() for file in out.parent.iterdir()} == before


def test_resuming_nothing_or_a_finished_run_is_harmless(out):
    for _ in range(2):
        run(out, resume=True)
        assert out.read_bytes() == WHOLE and list(out.parent.iterdir()) == [out]


def test_without_resume_a_run_starts_again(out):
    run(out, finish=False)
    run(out, [["new"]])
    assert out.read_bytes() == b"new\n"


def test_two_runs_cannot_write_one_file(out):
    with closing(ResumableFile(out, {}, False)) as first:
        first.write(b"mine")
        with pytest.raises(InputError, match="another run"):
            run(out)
    assert out.read_bytes() == b"mine"
