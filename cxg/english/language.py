"""Which sentences are in another language, so that "Die Firma" is not read as a death.

Taking English for another language loses its frames, so the evidence must be strong. Names and
quotations do not count, and py3langid is asked only where the dictionary lacks many words. Its
answer stands if the words bear it out: "Mix ricotta, mascarpone" looks Italian, but has none of
Italian's function words.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import filterfalse, islice
from pathlib import Path
from runpy import run_path
from typing import Any

from cxg.english.vocabulary import is_function_word, is_word
from cxg.english.words import plain
from cxg.frames import FrameSet
from cxg.sentence import Sentence

UNKNOWN_SHARE = 1 / 4  # of the words that are not names
MARGIN = 32  # by which the log-likelihood of another language must pass that of English
FUNCTION_WORD = 16  # what each of a language's function words adds to its log-likelihood
MOST_TOKENS = 100  # are enough to tell

_ENGLISH_SHAPE = re.compile(r"[A-Za-z'-]+")
_PARTICLES = re.compile(  # of a name: Ursula von der Leyen
    r"(?<!\S)([A-ZÀ-Þ]\S*)(?: (?:v[ao]n|de[lnrs]?|della|d[aiou]s?|l[ae]s?|los|[ae]l|bin|[ey]))+"
    r"(?= [A-ZÀ-Þ])"
)
_LEMMA = re.compile(r"[^\W\d_]+(?=\(\w+\)$)")  # give(v)
_OTHER_SCRIPT = re.compile(r"[^\x00-\u036f\u1e00-\u1eff]")


def other_language(sentence: Sentence) -> str | None:
    """The ISO 639-1 code of the sentence's language, if that is clearly not English.

    >>> other_language(Sentence.from_tokens("Die Firma will die Fabrik nicht kaufen .".split()))
    'de'
    """
    tokens = sentence.tokens[:MOST_TOKENS]
    if 4 * sum(map(is_word, tokens)) > 3 * len(tokens):
        return None
    words = _unquoted([*map(plain, tokens)])
    latin = [word for word in words if not _OTHER_SCRIPT.match(word)]
    if 2 * len(latin) > len(words):  # so the rest are names or terms
        words = latin
    text = " ".join(words)
    unnamed = _PARTICLES.sub(r"\1", text.lower() if text.isupper() else text).split()
    common = [word for word in unnamed if not word[0].isupper()]
    unknown = [word for word in common if len(word) > 1 and not is_word(word)]
    if not unknown or len(unknown) < UNKNOWN_SHARE * len(common):
        return None
    if len(words) < 3 and text.isascii():
        return None
    return _identified(text, [unnamed[0].lower(), *common[not unnamed[0][0].isupper() :]])


def as_foreign(sentence: Sentence) -> FrameSet | None:
    """The record for a sentence that is in another language, if it is."""
    language = other_language(sentence)
    return FrameSet(sentence, extras={"language": language}) if language else None


def is_foreign(sentences: Sequence[Sentence]) -> bool:
    """Whether many of a corpus's first sentences are clearly not English."""
    first = sentences[:30]
    return 3 * sum([other_language(sentence) is not None for sentence in first]) > len(first)


def language_of(sentences: Sequence[Sentence]) -> str:
    """The ISO 639-1 code of a corpus's language, by its first sentences."""
    text = " ".join([sentence.text for sentence in sentences[:200]])
    return str(next(code for code, _ in _identifier().rank(text) if len(code) == 2))


def are_english(names: Iterable[str]) -> bool:
    """Whether the words of a grammar, as its constructions' names have them, are English."""
    words = [*islice((found[0] for name in names if (found := _LEMMA.match(name))), 1_000)]
    return 2 * sum(map(is_word, words)) > len(words)


def _unquoted(tokens: list[str]) -> list[str]:
    """The words outside quotation marks and brackets, or all of them if those are too few."""
    words, outside, closer = [], [], ""
    for token in tokens:
        if token[:1].isalpha() and (not token.isascii() or _ENGLISH_SHAPE.fullmatch(token)):
            words.append(token)
            outside += [] if closer else [token]
        elif token == closer:
            closer = ""
        elif not closer:
            closer = {'"': '"', "(": ")"}.get(token, "")
    return outside if len(outside) > 1 else words


def _identified(text: str, words: list[str]) -> str | None:
    """`words` are those of the text that are no names."""
    scores = {code: score for code, score in _identifier().rank(text) if len(code) == 2}
    english = scores.pop("en")
    if max(scores.values()) <= english:
        return None
    own = {code: _function_words(code).intersection(words) for code in islice(scores, 3)}
    borne_out = {
        code: scores[code] + FUNCTION_WORD * _count(filterfalse(is_function_word, own[code]))
        for code in own
    }
    code: str = max(own, key=borne_out.__getitem__)
    in_english = {word for word in words if is_word(word)} - own[code]
    is_clear = borne_out[code] - english - FUNCTION_WORD * _count(in_english) / 2 > MARGIN
    return code if is_clear and 2 * _count(in_english) < _count(words) else None


def _count(words: Iterable[str]) -> int:
    """A lone letter belongs to any language."""
    return sum(len(word) > 1 or not word.isascii() for word in words)


@cache
def _function_words(code: str) -> frozenset[str]:
    """spaCy's, from the file alone: a language's whole package can take seconds to import."""
    import spacy.lang

    path = Path(spacy.lang.__path__[0], "nb" if code == "no" else code, "stop_words.py")
    return frozenset(run_path(str(path))["STOP_WORDS"] if path.exists() else ())


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
