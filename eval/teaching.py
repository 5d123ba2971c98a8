"""What teaching does: an idiom in other clauses, wrong frames of MASC, and many of one verb.

python eval/teaching.py idiom
python eval/teaching.py masc [--draws 2] [--show]
python eval/teaching.py scaling [--verb make]
"""

import argparse
import os
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cxg
from cxg.comprehension.engine import Engine, Parsed
from cxg.corpus.coverage import Coverage
from cxg.frames import Frame, FrameSet
from cxg.grammar.patch import with_patch
from cxg.learning.teaching import Example, MalformedExample, NotTaught, Teacher, read_example
from cxg.parser.parsers import batches, parsed

LESSONS = 100
HELD_OUT = 1  # the second draw
DEV = {"masc": Coverage.VERBS, "ewt": Coverage.ALL}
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


def masc(corpora: Path, draws: int, show: bool) -> bool:
    """Teach wrong frames of MASC dev, and count the other frames that become right or wrong.

    Each draw has a hundred of its own, and starts from the bundled grammar. The second is held
    out, to test whether a change to teaching is general, so its frames are never shown.
    """
    grammar, truths = cxg.load(), list[tuple[str, int, Example]]()
    sentences: list[Parsed] = []
    for name, coverage in DEV.items():
        corpus = cxg.read_corpus(corpora / name / "dev.gold_conll.xz")
        for gold, parses in parsed(grammar.parser, corpus, lambda gold: gold.sentence):
            truths += [(name, len(sentences), each) for each in examples(gold, coverage)]
            sentences.append((gold.sentence, parses))

    def found(engine: Engine) -> list[Frame | None]:
        parts = batches(sentences, lambda each: len(each[0].tokens), 3000)
        analyses = [frameset for part in parts for frameset in engine.comprehend_all(part)]
        return [frame_at(analyses[place], truth.predicate.start) for _, place, truth in truths]

    before, total, failed = found(grammar.engine), Counter[str](), 0
    wrong = [
        n for n, (name, _, t) in enumerate(truths) if name == "masc" and not t.is_met_by(before[n])
    ]
    random.Random(0).shuffle(wrong)
    print(f"MASC dev has {len(wrong)} verbs whose frame is wrong, missing or one too many")
    for draw in range(draws):
        taught, tally = wrong[draw * LESSONS :][:LESSONS], Counter[str]()
        teacher = Teacher(grammar.grammar, grammar.parser, engine=grammar.engine)
        seconds = teach(teacher, [truths[n][2] for n in taught])
        after = found(Engine(with_patch(grammar.grammar, teacher.text, "taught")))  # read afresh
        for n, ((name, _, truth), old, new) in enumerate(zip(truths, before, after, strict=True)):
            if n not in taught and truth.is_met_by(old) != truth.is_met_by(new):
                tally[verdict := "mended" if truth.is_met_by(new) else "broken"] += 1
                if show and draw != HELD_OUT:
                    print(f"  {verdict} in {name}: {truth._replace(frame=new)}")
        right = sum(truths[n][2].is_met_by(after[n]) for n in taught)
        print(f"draw {draw + 1}: {right} of {len(taught)} taught frames are right;", end=" ")
        print(f"of the others, {tally['mended']} are mended and {tally['broken']} broken;", end=" ")
        print(f"{seconds / len(taught):.2f} s of CPU a lesson")
        total, failed = total + tally, failed + len(taught) - right
    print(f"in all: {total['mended']} mended, {total['broken']} broken")
    return not failed and total["mended"] >= max(1, 3 * total["broken"])


def scaling(corpora: Path, verb: str) -> bool:
    """Teach 120 frames of one verb from EWT train, each with its ARG1 called ARG5."""
    grammar, lessons = cxg.load(), dict[object, Example]()
    for gold in cxg.read_corpus(corpora / "ewt" / "train.gold_conll.xz"):
        for each in examples(gold, Coverage.LISTED):
            if each.frame and each.frame.lemma == verb and "[ARG1 " in (line := str(each)):
                with suppress(MalformedExample):
                    lessons[each.subject] = read_example(line.replace("[ARG1 ", "[ARG5 "))
        if len(lessons) > 120:
            break
    first, *rest = lessons.values()
    teacher = Teacher(grammar.grammar, grammar.parser, engine=grammar.engine)
    teach(teacher, [first])  # which loads what all lessons need
    few = teach(teacher, rest[:12])
    many = few + teach(teacher, rest[12:120])
    print(f"12 examples take {few:.1f} s of CPU, and 120 take {many:.1f} s: {many / few:.1f} times")
    print(f"{len(teacher.failing())} of {len(teacher.examples)} fail")
    return many < 15 * few


def examples(gold: FrameSet, coverage: Coverage) -> Iterator[Example]:
    """What the corpus says of each word that was annotated."""
    for word in sorted(coverage.known(gold)):
        frame = frame_at(gold, word)
        predicate = frame.predicate if frame else gold.sentence.span(word, word + 1)
        yield Example(gold.sentence, predicate, frame, gold.id)


def frame_at(frameset: FrameSet, word: int) -> Frame | None:
    """The frame whose predicate starts at this token."""
    return next((frame for frame in frameset if frame.predicate.start == word), None)


def teach(teacher: Teacher, lessons: list[Example]) -> float:
    """The seconds of CPU that they take."""
    started = time.process_time()
    for example in lessons:
        try:
            teacher.teach(example)
        except (MalformedExample, NotTaught) as error:
            print(error)
    return time.process_time() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["idiom", "masc", "scaling"])
    parser.add_argument("--draws", type=int, default=2, choices=range(1, 7))
    parser.add_argument("--show", action="store_true", help="list the frames that change")
    parser.add_argument("--verb", default="make")
    given = parser.parse_args()
    if given.what == "idiom":
        raise SystemExit(not idiom())
    folder = Path(os.environ["CXG_CORPORA"])
    if given.what == "scaling":
        raise SystemExit(not scaling(folder, given.verb))
    raise SystemExit(not masc(folder, given.draws, given.show))
