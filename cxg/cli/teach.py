"""`cxg teach`: from corrected sentences to lines of a patch."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from cxg.cli import options
from cxg.cli.inspect import Limit
from cxg.errors import CxgError, UsageError

if TYPE_CHECKING:
    from cxg.frames import Frame
    from cxg.learning.teaching import Example, Teacher
    from cxg.learning.teaching.scene import Change
    from cxg.sentence import Sentence, Span
    from cxg.workbench.checking import Checker
    from cxg.workbench.diff import CorpusDiff

NO_GOLD = "not annotated"


def command(
    patches: Annotated[
        list[str],
        Option(
            "--patch",
            metavar="FILE",
            help="The patch to add to. It may be new. Any given before it are only read.",
        ),
    ],
    examples: Annotated[
        list[str] | None,
        Argument(metavar="EXAMPLE...", help="Such as '[ARG1 The dog] <kicked the bucket:die.01>.'"),
    ] = None,
    file: Annotated[
        str | None, Option("--input", "-i", metavar="FILE", help="Examples, one a line, or -.")
    ] = None,
    grammar: options.Grammar = None,
    check: Annotated[
        str | None,
        Option(
            metavar="CORPUS",
            help="Show what else changes in a corpus. A .txt file shows wider versions too.",
        ),
    ] = None,
    ask: Annotated[
        bool,
        Option("--ask", help="With --check, choose among the lessons' wider versions."),
    ] = False,
    heuristic: options.Heuristic = None,
    parser: options.GrammarsParser = None,
    limit: Limit = 20,
) -> None:
    """Correct the grammar by example. With no example, test those that the patch has."""
    from cxg.cli import widening
    from cxg.comprehension.engine import Engine
    from cxg.comprehension.suiting import parser_for
    from cxg.files import read_lines, require_writable
    from cxg.grammar.patch import growing_patch, patch_text
    from cxg.learning.teaching import NotTaught, Teacher, read_example, read_examples
    from cxg.learning.teaching.pupil import Pupil
    from cxg.parser.parsing import GoldParser
    from cxg.workbench.checking import Checker
    from cxg.workbench.grammars import open_grammar, protect

    *earlier, patch = patches
    protect(patch, file, grammar, check, *earlier)
    if ask and (not check or "-" in (file, check)):
        raise UsageError("--ask needs --check with a file of text, and standard input for answers")
    own = (base := open_grammar(grammar, earlier)).trees.are_dependencies
    given = [read_example(line, "example", n, own) for n, line in enumerate(examples or (), 1)]
    given += read_examples(read_lines(file), file, own) if file else []
    if file and not given:
        raise CxgError(f"{file} holds no example")
    if given or ask:
        require_writable(patch)
    if isinstance(parsing := parser_for(base, parser), GoldParser):
        cure = "give --parser spacy:MODEL or gold:FILE.conllu" if own else "leave out --parser gold"
        raise UsageError(f"an example has no tree of its own: {cure}")
    text = growing_patch(patch) if given else patch_text(patch)
    checker = Checker.read(check, parsing, base.trees.roles_are_heads) if check else None
    teacher = Teacher(base, parsing, text, patch, heuristic)
    pupil, before = Pupil(base, patch, text, teacher), teacher.engine
    words, failed = set[str](), list[object]()

    def teach(example: "Example", wider: "Change | None" = None) -> None:
        nonlocal teacher
        try:
            lesson, _ = pupil.learn(example, teacher.engine, parsing, heuristic, wider)
        except NotTaught as error:
            print(f"cxg: {error}", file=sys.stderr)
            failed.append(example)
        else:
            print(lesson, flush=True)
            words.update(lesson.words)
        teacher = pupil.teacher or teacher

    for example in given:
        teach(example)
    if len(given) > 1:
        print(f"\n{len(given) - len(failed):,} of {len(given):,} examples are now right.")
    if not given:
        failed += _test(teacher)
    if checker and ask:
        for example in given or teacher.examples:
            widening.ask(teacher, example, checker, limit, teach)
    if checker:
        before = before if given or ask else Engine(base, heuristic)
        looked_for = words if given or ask else None
        diff = checker.check(before, teacher.engine, looked_for, _show_progress)
        _print_changes(diff, checker, limit)
        is_raw = not (ask or any(each.frames for each in checker.corpus))
        if is_raw and sum(widening.show(teacher, each, checker, limit) for each in given):
            print("\nTo choose among these, give the same command with --ask.")
    if failed:
        raise Exit(1)


def _test(teacher: "Teacher") -> list["Example"]:
    failing, total = teacher.failing(), len(teacher.examples)
    for scene in failing:
        example = scene.example
        found = _line(example.sentence, example.predicate, scene.found)
        print(f"{example.place} fails\n  wanted  {example}\n  found   {found}")
    print(f"{total - len(failing):,} of the patch's {total:,} examples are right.")
    return [scene.example for scene in failing]


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        text = f"Checking {done:,} of {total:,} sentences"
        print(text if done < total else " " * len(text), end="\r", file=sys.stderr)


def _print_changes(diff: "CorpusDiff", checker: "Checker", limit: int) -> None:
    from cxg.workbench.diff import BETTER, NEITHER, WORSE

    changed = [(each.verdict if checker.has_gold(each) else NO_GOLD, each) for each in diff.changed]
    changed.sort(key=lambda pair: (WORSE, BETTER, NEITHER, NO_GOLD).index(pair[0]))
    for verdict, each in changed[: limit or None]:
        print(f"\n{'changed' if verdict == NO_GOLD else verdict}  {each.gold.id}")
        sides = {"before": each.lost, "after": each.gained, "gold": each.wanted}
        words = {frame.predicate.start: frame.predicate for frame in each.lost + each.gained}
        for start, predicate in sorted(words.items()):
            for side, frames in sides.items():
                frame = next((frame for frame in frames if frame.predicate.start == start), None)
                if frame or side != "gold" or verdict in (BETTER, WORSE):
                    print(f"  {side:<6}  {_line(each.gold.sentence, predicate, frame)}")
    if 0 < limit < len(changed):
        print(f"\n... and {len(changed) - limit:,} more: --limit 0 shows all")
    summary = f"\n{len(changed):,} of {len(checker.corpus):,} sentences changed"
    counts = Counter([verdict for verdict, _ in changed])
    if counts.keys() - {NO_GOLD}:
        verdicts = [BETTER, WORSE, NEITHER] + [NO_GOLD] * (NO_GOLD in counts)
        summary += ": " + ", ".join(f"{counts[each]:,} {each}" for each in verdicts)
    print(summary)


def _line(sentence: "Sentence", predicate: "Span", frame: "Frame | None") -> str:
    from cxg.learning.teaching import Example

    return str(Example(sentence, predicate, frame, ""))
