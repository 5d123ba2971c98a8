import json
import zipfile

import pytest

import cxg
from cxg.grammar import storage


@pytest.fixture(scope="module")
def saved(toy_corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "toy.cxg"
    cxg.learn(toy_corpus).save(path)
    return path


def test_loading_and_saving_loses_nothing(saved, tmp_path):
    cxg.load(saved).save(tmp_path / "again.cxg")
    assert (tmp_path / "again.cxg").read_bytes() == saved.read_bytes()


def test_truncated_foreign_newer_and_oversized_files_are_refused(saved, tmp_path, monkeypatch):
    path = tmp_path / "bad.cxg"

    def refusal():
        with pytest.raises(cxg.CxgError, match=r"bad\.cxg: ") as caught:
            cxg.load(path)
        return str(caught.value)

    assert "No such file" in refusal()
    path.write_bytes(saved.read_bytes()[:-100])
    assert "truncated or damaged" in refusal()
    path.write_text("lexical give(v)")
    assert "not a cxg grammar" in refusal()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", json.dumps({"format": storage.FORMAT, "format_version": 4}))
    assert "upgrade cxg" in refusal()
    monkeypatch.setattr(storage, "MAX_BYTES", 10)
    assert "more than the limit" in refusal()


def test_a_failed_save_keeps_the_old_file(saved, tmp_path):
    grammar = cxg.load(saved)
    grammar.grammar.report = {"not JSON": object()}
    (tmp_path / "old.cxg").write_text("old")
    with pytest.raises(TypeError):
        grammar.save(tmp_path / "old.cxg")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("form", 0), 10**6),
        (("forms", "evoker", 0), 99),
        (("pools", "units", 0, 0), 5),
        (("pools", "roles", 0), [[99, "ARG0"]]),
        (("frequency",), []),
        (("kind", 0), "verb"),
    ],
)
def test_a_damaged_inventory_is_refused(saved, tmp_path, path, value):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / "bad.cxg", "w") as new:
        holder = columns = json.loads(old.read("inventory.json"))
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = value
        for name in old.namelist():
            new.writestr(name, json.dumps(columns) if name == "inventory.json" else old.read(name))
    with pytest.raises(cxg.CxgError, match="truncated or damaged"):
        cxg.load(tmp_path / "bad.cxg")
