import json
import os
import pickle
import stat
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.errors import InputError
from cxg.files import harmless, path_order, read_lines, replacing
from cxg.grammar.patch import write_patch


def write(path, data=b"new"):
    with replacing(path) as scratch:
        scratch.write_bytes(data)


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_stays_and_its_file_is_replaced(tmp_path, exists):
    file, link = tmp_path / "file", tmp_path / "link"
    link.symlink_to("file")
    if exists:
        file.touch(0o600)
    write(link)
    assert link.is_symlink() and file.read_bytes() == b"new"
    assert not exists or stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_pipe_is_written_to_or_refused_if_nothing_reads_it(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(InputError, match="pipe: cannot write: nothing reads from it"):
        write(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert reader.read() == b"new" and pipe.is_fifo()


def test_a_device_is_written_to():
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as terminal, open(theirs):
        write(os.ttyname(theirs))
        assert terminal.read(3) == b"new"


@pytest.mark.parametrize("given", ["utf-8-sig", "cp1252"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_is_never_read_as_garbage(tmp_path, encoding, given):
    (file := tmp_path / "a").write_bytes("Go.".encode(encoding))
    with pytest.raises(InputError, match=r"a:1: not \S+ text$") as caught:
        list(read_lines(file, given))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert list(read_lines(file, encoding)) == [(1, "Go.")]


@given(st.integers(0, 9000), st.sampled_from(["\n", "\r\n"]))
def test_bytes_that_do_not_decode_have_their_line(tmp_path_factory, before, end):
    file = tmp_path_factory.getbasetemp() / "undecodable"
    file.write_bytes(f"Zoë{end}".encode() * before + b"caf\xe9\nmore\n")
    with pytest.raises(InputError, match=f":{before + 1}: not UTF-8"):
        list(read_lines(file))


def test_a_read_only_file_is_neither_replaced_nor_added_to(tmp_path):
    (file := tmp_path / "file").write_bytes(b"old")
    file.chmod(0o444)
    for change in write, lambda path: write_patch(path, "new"):
        with pytest.raises(InputError, match="file: cannot write: the file is read-only"):
            change(file)
    assert file.read_bytes() == b"old" and list(tmp_path.iterdir()) == [file]


def test_paths_sort_alike_on_windows():
    names = ["B/x", "a/y", "a.b", "c"]
    for system in PurePosixPath, PureWindowsPath:
        assert [p.as_posix() for p in sorted(map(system, names[::-1]), key=path_order)] == names


@given(st.text(st.characters(max_codepoint=0x2070) | st.just("\ud800")))
def test_harmless_text_has_no_escape_code_and_json_keeps_its_meaning(text):
    assert not {*"\x1b\x9b\x07\x08\u202e"} & {*harmless(text).encode().decode()}
    assert json.loads(harmless(json.dumps(text, ensure_ascii=False))) == text
