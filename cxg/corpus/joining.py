"""Putting words back into propbank-release's skeletons.

The sources have been corrected since the skeletons were made. Where they no longer line up, the
sentence or the document is left out, and counted.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from itertools import chain, groupby
from pathlib import Path

from cxg.corpus.gold_conll import sentence_rows, unbroken
from cxg.corpus.reading import corpus_files
from cxg.corpus.source_words import WordFiles, Words
from cxg.corpus.tables import Row
from cxg.corpus.writing import writing
from cxg.errors import InputError, UsageError
from cxg.files import StrPath, plain_name, read_lines

JOINED = "joined"
SPLITS = ("train", "dev", "test")

# Where a release lists each split's documents, and the folder that the names are relative to.
_LISTS = {
    "ewt": ("docs/evaluation/ewt.{}.txt", "data/google/ewt"),
    "ontonotes": ("docs/evaluation/ontonotes-{}-list.txt", "data"),
}


def join(skeletons: StrPath, words: StrPath, output: StrPath) -> dict[Path, Counter[str]]:
    """Write the joined sentences, and count for each file those joined and those left out.

    An output named *conll takes all sentences. Any other is a folder, which takes each split of a
    whole release as gold_conll and as raw text.
    """
    word_files, output = WordFiles(words), Path(output)
    if plain_name(output).endswith("conll"):
        files = corpus_files(skeletons)
        if any(output.resolve() == Path(file).resolve() for file in files):
            raise UsageError(f"{output} is an input: choose another output")
        counts = {output: _write(files, word_files, output, None)}
    else:
        counts = {}
        for split, files in split_files(skeletons, word_files.corpus).items():
            output.mkdir(parents=True, exist_ok=True)
            target = output / f"{split}.gold_conll.xz"
            counts[target] = _write(files, word_files, target, output / f"{split}.txt")
    total = sum(counts.values(), Counter[str]())
    if not total[JOINED]:
        causes = "; ".join(total) or "there are none"
        raise InputError(f"no skeleton could be joined to {words}: {causes}", skeletons)
    return counts


def split_files(release: StrPath, corpus: str) -> dict[str, list[StrPath]]:
    """The skeletons of each split, in the release's order. It lists some that it does not have."""
    pattern, folder = _LISTS[corpus]
    if not Path(release).exists():
        raise InputError("no such folder", release)
    splits: dict[str, list[StrPath]] = {}
    for split in SPLITS:
        listing = Path(release, pattern.format(split))
        for _, line in read_lines(listing) if listing.is_file() else ():
            file = Path(release, folder, line.strip().removesuffix(".conllu") + ".gold_skel")
            if file.is_file():
                splits.setdefault(split, []).append(file)
    if not splits:
        raise InputError(
            f"no skeleton that {pattern.format('*')} lists: give the top folder of"
            " propbank-release, or name one output file, such as all.gold_conll",
            release,
        )
    return splits


def skeleton_sentences(files: Iterable[StrPath]) -> Iterator[list[Row]]:
    """The rows of each sentence of these files."""
    sentences = chain.from_iterable(sentence_rows(read_lines(file), file) for file in files)
    return (rows for rows, _ in sentences)


def sentence_text(rows: Iterable[Row]) -> str:
    """A sentence's rows as a file holds them."""
    return "".join(" ".join(row) + "\n" for row in rows) + "\n"


def _write(
    files: list[StrPath], word_files: WordFiles, target: Path, text_target: Path | None
) -> Counter[str]:
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        opened = cache(lambda path: stack.enter_context(writing(path)))  # so no file is empty
        for document, group in groupby(skeleton_sentences(files), key=lambda rows: rows[0][0]):
            for rows, words in _lined_up(list(group), word_files.sentences(document), counts):
                for row, token in zip(rows, words.tokens, strict=True):
                    row[3] = unbroken(token)
                opened(target).write(sentence_text(rows))
                if text_target:
                    opened(text_target).write(words.text + "\n")
    return counts


def _lined_up(
    skeletons: list[list[Row]], sentences: list[Words] | None, counts: Counter[str]
) -> list[tuple[list[Row], Words]]:
    if sentences is None:
        counts["no words were found for the document"] += len(skeletons)
        return []
    if len(sentences) != len(skeletons):
        counts["the document has another number of sentences"] += len(skeletons)
        return []
    pairs = [
        (rows, words)
        for rows, words in zip(skeletons, sentences, strict=True)
        if len(rows) == len(words.tokens)
    ]
    agreeing = [
        row[4] == tag for rows, words in pairs for row, tag in zip(rows, words.tags, strict=True)
    ]
    if len(agreeing) > 20 and sum(agreeing) < len(agreeing) / 2:
        counts["the tags show that it is another document"] += len(skeletons)
        return []
    counts.update(["the sentence has another number of tokens"] * (len(skeletons) - len(pairs)))
    counts.update([JOINED] * len(pairs))
    return pairs
