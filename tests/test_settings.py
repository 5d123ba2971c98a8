import re
from typing import Annotated

import pytest

from cxg.errors import InputError, UsageError
from cxg.settings import Listed, Located, Table, one_of, settings


class Corpus(Table):
    path: Located
    train_parser: str = "gold"


class Study(Table):
    corpus: list[Corpus]
    roles: Annotated[str, one_of("core", "all")] = "all"
    exclude: Annotated[list[str], Listed] | None = None
    weight: float = 1.0


def read(folder, text):
    (folder / "s.toml").write_bytes(text.encode())
    with settings(folder / "s.toml", Study) as study:
        return study


def test_a_file_as_people_type_it(tmp_path, monkeypatch):
    monkeypatch.setenv("DATA", str(tmp_path / "data"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    corpora = "".join(f'[[Corpus]]\r\nPath = "{path}"\r\n' for path in ("a", "$DATA/b", "~/c"))
    top = '\ufeffROLES = "Core"\r\nexclude = "be.01"\r\nweight = 2\r\n'
    study = read(tmp_path, top + corpora + 'Train-Parser = "bundled"')
    assert (study.roles, study.exclude, study.weight) == ("core", ["be.01"], 2)
    assert [each.path for each in study.corpus] == [tmp_path / p for p in ("a", "data/b", "home/c")]
    assert study.corpus[2].train_parser == "bundled"


ONE = '[[corpus]]\npath = "a"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "s.toml: the file needs a corpus"),
        (ONE + "[[corpus]]\n", "s.toml:3: each of corpus needs a path"),
        (ONE + "[[corpus]]\npath = 3", "s.toml:4: path must be a string, not 3"),
        (ONE + "train-parser = 3", "s.toml:3: train_parser must be a string, not 3"),
        (ONE + 'Path = "b"', "path is given twice"),
        (ONE + "size = 3", ":3: unknown key 'size': choose from path, train_parser"),
        ("weight = nan\n" + ONE, ":1: weight must be a finite number"),
        ("exclude = [1]\n" + ONE, ":1: each of exclude must be a string, not 1"),
        ('\nroles = "x"\n' + ONE, ":2: roles cannot be 'x': choose from core, all"),
        ('[corpus]\npath = "a"', ":1: corpus must be a list"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(tmp_path, text)


def test_a_refusal_of_the_values_names_the_file(tmp_path):
    (tmp_path / "s.toml").write_text(ONE)
    with (
        pytest.raises(InputError, match=r"s\.toml: too few"),
        settings(tmp_path / "s.toml", Study),
    ):
        raise UsageError("too few")
