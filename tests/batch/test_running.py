import json
import os
import resource
import signal
from pathlib import Path

import psutil
import pytest

from cxg.cli.main import app
from cxg.corpus import read_corpus
from cxg.errors import CxgError, UsageError


def gone(processes):
    try:
        return all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes)
    except psutil.NoSuchProcess:
        return False


def test_two_jobs_give_the_same_bytes_though_a_worker_is_killed(work, start, feed, wait_for):
    process = start("--jobs", 2)
    feed(process, work.lines)
    first = process.stdout.readline()
    workers = psutil.Process(process.pid).children()
    assert len(workers) == 2
    for worker in workers:
        worker.kill()
    feed(process, work.lines[:6])
    process.stdin.close()
    output = first + process.stdout.read()
    assert (process.wait(180), process.stderr.read()) == (0, b"")
    assert output.startswith(work.expected) and output.count(b"\n") == len(work.lines) + 6


def test_a_killed_run_resumes_to_the_same_bytes(work, start, feed, wait_for, cxg_command, tmp_path):
    out = tmp_path / "out"
    process = start("-o", out, "--jobs", 1)
    feed(process, work.lines[:600])
    wait_for(lambda: out.exists() and out.read_bytes().count(b"\n") == 512)
    process.kill()
    process.wait(180)

    def resume(*options, lines=work.lines, status=0):
        options = [*work.options, "-o", out, "--resume", *options]
        return cxg_command(*options, input=b"".join(lines).decode(), cwd=work.folder, status=status)

    assert "--heuristic changed" in resume("--heuristic", "none", status=1).stderr
    assert "the input has changed" in resume(lines=work.lines[1:], status=1).stderr
    resume("--jobs", 2)
    assert out.read_bytes() == work.expected and list(tmp_path.iterdir()) == [out]


def test_a_full_disk_loses_nothing(work, cxg_command, tmp_path):
    out, room = tmp_path / "out", len(work.expected) - 1000
    text, grammar = tmp_path / "in.txt", tmp_path / "moved.cxg"
    text.write_bytes(b"".join(work.lines))
    grammar.write_bytes((work.folder / "toy.cxg").read_bytes())

    def run(*options, **more):
        options = [*work.options, "-i", text, "-o", out, "--jobs", 1, *options]
        return cxg_command(*options, cwd=work.folder, **more).stderr

    full = run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)), status=1)
    assert "cannot write" in full and "--resume" in full and out.stat().st_size == room
    other = Path(__file__).parents[1] / "released" / "1" / "whole.cxg"
    assert "--grammar changed" in run("--resume", "-g", other, status=1)
    assert "would overwrite an input" in run("-g", grammar, "-o", grammar, status=2)
    text.write_bytes(b"".join([*work.lines, b"One more.\n"]))
    assert "the input changed" in run("--resume", status=1)
    text.write_bytes(b"".join(work.lines))
    run("--resume", "-g", grammar)
    assert out.read_bytes() == work.expected


def test_an_open_pipe_is_answered_and_ctrl_c_leaves_nothing_behind(work, start, feed, wait_for):
    process = start("--jobs", 2)
    assert work.expected.startswith(feed(process, work.lines[:3], answered=True))
    workers = psutil.Process(process.pid).children()
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(180) == 130 and b"Traceback" not in process.stderr.read()
    assert workers and wait_for(lambda: gone(workers))


def test_a_reader_that_leaves_ends_the_run_quietly(start):
    process = start("-i", "in.txt", "--jobs", 1)
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(180), process.stderr.read()) == (141, b"")


def test_conll_output_is_the_parsers_and_a_refusal_sets_the_status(
    work, cxg_command, toy_corpus, tmp_path
):
    corpus, out = tmp_path / "in.gold_conll", tmp_path / "out.conll"
    long = "".join(f"long 0 {number} a DT * - -\n" for number in range(5_001))
    corpus.write_text(toy_corpus.read_text() + "\n" + long)
    result = cxg_command(
        "comprehend", "-g", work.folder / "toy.cxg", "-i", corpus, "-o", out, status=1
    )
    assert "sentence long:0: 5,001 tokens" in result.stderr and "refused 1 " in result.stderr
    gold, predicted = list(read_corpus(corpus)), list(read_corpus(out))
    assert [(each.id, each.tokens) for each in predicted] == [
        (each.id, each.tokens) for each in gold
    ]
    assert any(p.frames == g.frames != () for p, g in zip(predicted, gold, strict=True))
    assert not any(each.sentence.tree for each in predicted)


@pytest.mark.parametrize(
    "options, status, message",
    [
        ("-i in.txt -o link", 2, "would overwrite an input"),
        ("Go -g in.txt -o in.txt", 1, "not a cxg grammar file"),
        ("-i . -o new.jsonl", 2, "part of the input"),
        ("-i missing.txt -o in.txt", 1, "missing.txt: No such file"),
        ("Go -o nowhere/out", 1, "no such folder"),
        ("Go -i in.txt", 2, "not both"),
        ("Go --resume", 2, "needs -o"),
        ("Go --parser gold", 2, "annotated corpus"),
        ("Go -f csv --trace", 2, "only -f table and -f jsonl"),
        ("-i in.txt --text-field body", 2, "jsonl or csv"),
        ("Go --keep date", 2, "--keep need --input-format jsonl or csv"),
    ],
)
def test_a_mistake_changes_no_file(tmp_path, monkeypatch, options, status, message):
    (tmp_path / "in.txt").write_text(json.dumps({"body": "Go."}))
    (tmp_path / "link").hardlink_to(tmp_path / "in.txt")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cxg.batch.machine.ONE_THREAD", {})
    with pytest.raises(CxgError, match=message) as caught:
        app(["comprehend", *options.split()])
    assert isinstance(caught.value, UsageError) == (status == 2)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_wrong_usage_has_its_own_status(cxg_command):
    assert "not both" in cxg_command("comprehend", "Go", "-i", "in.txt", status=2).stderr
