"""A task's result is served again only while nothing that went into it has changed."""

import os
import re
from pathlib import Path

import pytest

import cxg
from cxg.evaluation.experiment import grid, stored
from cxg.evaluation.experiment.cache import Cache, Task, perform
from cxg.files import DATA
from cxg.parser.parsers import load_parser


def copy(output, source):
    output.write_text(Path(source).read_text())
    return {"copied": True}


def cached(folder, task):
    cache = Cache(folder)
    return cache.result(cache.record_path(task))


@pytest.fixture
def done(tmp_path):
    (source := tmp_path / "source").write_text("one")
    (folder := tmp_path / "cache").mkdir()
    task = Task(copy, (str(source),), files=(str(source),))
    assert cached(folder, task) is None
    result = perform(task, Cache(folder).record_path(task))
    assert cached(folder, task) == result
    return source, folder, task, result


def test_content_counts_and_not_time_or_size(done):
    source, folder, task, result = done
    before = source.stat()
    source.write_text("two")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cached(folder, task) is None
    source.write_text("one")
    assert cached(folder, task) == result


def test_damaged_work_is_done_again(done):
    _, folder, task, result = done
    result.path.write_text("on")
    assert cached(folder, task) is None
    result.path.write_text("one")
    Cache(folder).record_path(task).write_text('{"sha')
    assert cached(folder, task) is None


def test_our_own_code_is_an_input(tmp_path):
    (code := tmp_path / "engine").mkdir()
    task, keys = Task(copy, (), code=(str(code),)), set()
    for text in ("x = 1", "x = 2"):
        (code / "search.py").write_text(text)
        keys.add(Cache(tmp_path).record_path(task))
    assert len(keys) == 2


def test_stored_framesets_come_back_the_same(pairs, corpora):
    skeleton = next(cxg.read_corpus(corpora / "ontonotes" / "dev.gold_skel.xz"))
    for gold in [skeleton, *(gold for gold, _ in pairs)]:
        back = stored.frameset(stored.frameset_line(gold))
        assert back == gold
        assert [frame.head for frame in back] == [frame.head for frame in gold]


def test_stored_parses_give_the_same_records_even_for_a_sentence_in_windows(pairs, tmp_path):
    sentences = [gold.sentence for gold, _ in pairs[:20]]
    sentences.append(cxg.Sentence.from_tokens([t for each in sentences for t in each.tokens]))
    parser, grammar = load_parser("bundled"), cxg.load()
    stored.save_parses(tmp_path / "parses", parses := parser.parse(sentences), with_vectors=True)
    assert len(parses[-1]) > 1
    back = stored.load_parses(tmp_path / "parses", parser.heads)
    for sentence, *both in zip(sentences, parses, back, strict=True):
        first, second = (grammar.engine.comprehend(sentence, each).to_record() for each in both)
        assert first == second


def test_every_package_that_comprehension_needs_is_an_input():
    named = {*grid._ENGINE, *grid._SCORERS, grid._PAIRING}
    assert all((DATA.parent / name).exists() for name in named)
    sources = [f for name in grid._ENGINE for f in (DATA.parent / name).rglob("*.py")]
    imported = {n for f in sources for n in re.findall(r"from cxg\.(\w+)", f.read_text("utf-8"))}
    assert {name for name in imported if (DATA.parent / name).is_dir()} <= {*named, "corpus"}
