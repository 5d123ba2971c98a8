"""What teaching does: one idiom in other clauses, and many wrong frames taught one by one.

python eval/teaching.py idiom
python eval/teaching.py frames [--count 200] [--patch taught.patch]
"""

import argparse
import os
import random
import time
from collections import Counter
from pathlib import Path

import cxg
from cxg.brackets import bracketed
from cxg.comprehension.engine import Engine
from cxg.evaluation.metrics import score
from cxg.frames import FrameSet
from cxg.grammar.patch import with_patch
from cxg.learning.teaching import Example, MalformedExample, NotTaught, Teacher, read_example
from cxg.learning.teaching.examples import mentions
from cxg.parser.parsers import batches, parsed
from cxg.parser.parsing import Parser

IDIOM = "[ARG1 The old dog] <kicked the bucket:die.01>."
COVERED = {
    "The old cat has kicked the bucket.": "The old cat",
    "My uncle will kick the bucket.": "My uncle",
    "The man who kicked the bucket was rich.": "The man",
    "She tried not to kick the bucket.": "She",
}
LEFT_ALONE = "The old dog kicked the ball."


def idiom() -> bool:
    """Teach one example, and see that it carries to other clauses and no further."""
    grammar = cxg.load()
    before = grammar.comprehend(LEFT_ALONE)  # which also loads the parser
    wall, cpu = time.perf_counter(), time.process_time()
    lesson = grammar.teach(IDIOM)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(lesson, f"took {cpu:.2f} s of CPU, {wall:.2f} s in all", sep="\n")
    results = {f"left alone: {LEFT_ALONE}": grammar.comprehend(LEFT_ALONE) == before}
    for text, who in COVERED.items():
        dying = [frame for frame in grammar.comprehend(text) if frame.roleset == "die.01"]
        roles = [(role.label, role.text) for frame in dying for role in frame.roles]
        results[f"covered: {text}"] = ("ARG1", who) in roles
    for claim, holds in results.items():
        print("ok  " if holds else "FAIL", claim)
    return all(results.values()) and cpu < 2


def frames(corpora: Path, count: int, patch: Path | None) -> bool:
    """Teach wrong frames, drawn at random from the frame files' examples."""
    grammar = cxg.load()
    pool = list(cxg.read_corpus(corpora / "examples" / "dev.jsonl.xz"))
    random.Random(0).shuffle(pool)
    wrong, unreadable, seen = list[Example](), 0, 0
    while len(wrong) + unreadable < count and seen < len(pool):
        gold, seen = pool[seen], seen + 1
        try:
            example = read_example(bracketed(gold.sentence, gold.frames[0]), gold.id)
        except MalformedExample:
            unreadable += 1  # and so counted as wrong, both before and after
            continue
        wrong += [example] * (not is_right(example, grammar.comprehend(example.sentence)))

    teacher, kinds = Teacher(grammar.grammar, grammar.parser), Counter[str]()
    words, started = set[str](), time.process_time()
    for example in wrong:
        try:
            lesson = teacher.teach(example)
        except NotTaught as error:
            print(error)
            continue
        kinds.update(change.kind for change in lesson.changes)
        words |= lesson.words
    seconds, total = time.process_time() - started, len(wrong) + unreadable
    if patch:
        patch.write_text(teacher.text, encoding="utf-8")

    # All that follows is measured on the patch's text, read afresh.
    taught = cxg.Comprehender(with_patch(grammar.grammar, teacher.text, "taught"))
    right = sum(map(is_right, wrong, taught.pipe(example.sentence for example in wrong)))
    print(f"{total} wrong frames among {seen}, of which {unreadable} cannot be written as examples")
    print(f"right after all lessons: {right} ({right / total:.1%})")
    print(f"{seconds / len(wrong):.2f} s of CPU a lesson; changes: {dict(kinds.most_common())}")

    engines = grammar.engine, taught.engine
    dev = compared(
        list(cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz")), engines, grammar.parser
    )
    old, new = (score((row[0], row[side]) for row in dev)["span"].f1 for side in (1, 2))
    changed = [gold for gold, before, after in dev if before != after]
    unforeseen = sum(not mentions(gold.sentence, words) for gold in changed)
    print(f"span F1 on EWT dev: {old:.2f} before, {new:.2f} after ({new - old:+.2f})")
    print(f"{len(changed)} sentences changed, of which --check would not look at {unforeseen}")

    rolesets = {example.frame.roleset for example in wrong if example.frame}
    texts = {example.sentence.text for example in wrong}
    others = [g for g in pool if g.frames[0].roleset in rolesets and g.text not in texts]
    print("Other frames with a taught roleset")
    carried("examples dev", compared(others, engines, grammar.parser), rolesets)
    carried("EWT dev", dev, rolesets)
    return right >= 0.9 * total and old - new < 0.2


Rows = list[tuple[FrameSet, FrameSet, FrameSet]]  # gold, before and after


def compared(corpus: list[FrameSet], engines: tuple[Engine, Engine], parser: Parser) -> Rows:
    """Each sentence under both engines."""
    rows: Rows = []
    stream = parsed(parser, corpus, lambda gold: gold.sentence)
    for batch in batches(stream, lambda pair: len(pair[0].tokens), 500):
        given = [(gold.sentence, parses) for gold, parses in batch]
        before, after = (engine.comprehend_all(given) for engine in engines)
        rows += zip([gold for gold, _ in batch], before, after, strict=True)
    return rows


def carried(name: str, rows: Rows, rolesets: set[str]) -> None:
    """Print how many frames with these rolesets became wholly right, and how many wrong."""
    tally = Counter(
        (frame in before.frames, frame in after.frames)
        for gold, before, after in rows
        for frame in gold
        if frame.roleset in rolesets
    )
    wrong, right = (tally[was, True] + tally[was, False] for was in (False, True))
    print(f"  {name}: {tally[False, True]} of {wrong} wrong ones mended,", end=" ")
    print(f"{tally[True, False]} of {right} right ones broken")


def is_right(example: Example, analysis: FrameSet) -> bool:
    """Whether the analysis has the example's frame, with all its roles and no others."""
    return example.frame in analysis.frames


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["idiom", "frames"])
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--patch", type=Path, help="where to save the lessons")
    given = parser.parse_args()
    if given.what == "idiom":
        raise SystemExit(not idiom())
    raise SystemExit(not frames(Path(os.environ["CXG_CORPORA"]), given.count, given.patch))
