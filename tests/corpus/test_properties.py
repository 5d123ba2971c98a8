import itertools
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxg.corpus import is_dependency_corpus, read_corpus, write_corpus
from cxg.corpus.converting import convert
from cxg.corpus.formats import DEPENDENCY_FORMATS, FORMATS
from cxg.errors import CxgError, InputError
from cxg.frames import Frame, FrameSet, Role
from cxg.sentence import Phrase, Sentence, Tree

AWKWARD = ["#", "*", "-", "_", "(", "1", "0", "1-2", "Y", "{", "(V*)", '"', "|", "²"]
WORDS = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories="LMNPS"), min_size=1, max_size=5
)
LABELS = st.sampled_from(["ARG0", "ARG1", "ARGA", "ARGM-TMP", "C-ARG1", "R-ARGM-LOC", "C-V"])
ROLESETS = st.sampled_from(["give.01", "give_up.07", "make.LV", "lähestyä.1"])


@st.composite
def phrases(draw, start, end):
    found = [Phrase(draw(st.sampled_from(["S", "NP", "VP"])), start, end)] * draw(st.integers(0, 2))
    if end - start > 1:
        middle = draw(st.integers(start + 1, end - 1))
        found += draw(phrases(start, middle)) + draw(phrases(middle, end))
    return found


@st.composite
def framesets(draw, heads_only):
    tokens = draw(st.lists(WORDS, min_size=1, max_size=6))
    tree = Tree(("NN",) * len(tokens), tuple(draw(phrases(0, len(tokens)))))
    sentence = Sentence.from_tokens(tokens, "doc:0", tree)
    positions = st.sets(st.integers(0, len(tokens) - 1))
    frames = []
    for head in sorted(draw(positions)):
        cuts = sorted(draw(positions) | {head, head + 1, len(tokens)})
        roles = [
            Role(draw(LABELS), sentence.span(start, start + 1 if heads_only else end))
            for start, end in itertools.pairwise(cuts)
            if start != head and draw(st.booleans())
        ]
        frames.append(Frame(draw(ROLESETS), sentence.span(head, head + 1), tuple(roles)))
    return FrameSet(sentence, tuple(frames))


def corpus(format):
    return st.lists(framesets(format in DEPENDENCY_FORMATS), min_size=1, max_size=3).map(
        lambda items: [
            replace(item, sentence=replace(item.sentence, id=f"doc:{number}"))
            for number, item in enumerate(items)
        ]
    )


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("generated") / "corpus"


@pytest.mark.parametrize("format", FORMATS)
@given(data=st.data())
@settings(max_examples=60)
def test_what_is_written_is_recognised_and_read_back(path, format, data):
    written = data.draw(corpus(format))
    write_corpus(written, path, format)
    assert is_dependency_corpus(path) == (format in DEPENDENCY_FORMATS)
    for before, after in zip(written, read_corpus(path), strict=True):
        if format == "conll05":
            before = replace(before, frames=tuple(replace(f, roleset=f.lemma) for f in before))
        assert (after.tokens, after.frames) == (before.tokens, before.frames)
        if format in ("gold_conll", "conll12"):
            assert after == before


SCRAPS = st.binary(max_size=3) | st.sampled_from(
    [text.encode() for text in [*AWKWARD, " ", "\t", "\n", ")", ":", "]", "null", "9" * 5000]]
)


@pytest.mark.parametrize("format", FORMATS)
@given(data=st.data())
@settings(max_examples=100)
def test_a_damaged_file_gives_sound_sentences_or_our_own_error(path, format, data):
    write_corpus(data.draw(corpus(format)), path, format)
    content = bytearray(path.read_bytes())
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.sampled_from([0, 1, 2, 9, 999]))] = data.draw(SCRAPS)
    path.write_bytes(content)
    try:
        read = list(read_corpus(path))
    except InputError as error:
        assert path.name in str(error)
        return
    for frameset in read:
        for span in [s for f in frameset for s in (f.predicate, *(r.span for r in f.roles))]:
            assert 0 <= span.start < span.end <= len(frameset.tokens)
            assert frameset.text[span.start_char : span.end_char] == span.text
    with suppress(CxgError):
        list(convert(read, data.draw(st.sampled_from(list(FORMATS))), Counter()))
