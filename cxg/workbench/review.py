"""A review: the frames of a user's text, the most doubtful first, each to confirm or correct."""

import logging
from bisect import insort
from collections.abc import Callable, Iterable, Sequence
from math import prod
from threading import Lock

from cxg.batch.inputs import Item, Raw
from cxg.brackets import Malformed
from cxg.english.text import as_sentences, split_sentences, tokenise
from cxg.english.words import lemma
from cxg.errors import UsageError
from cxg.frames import Frame, Record
from cxg.sentence import Sentence
from cxg.workbench.answers import Answer, Answers, Key, skipping, words_of
from cxg.workbench.background import Progress, Task
from cxg.workbench.corrections import Labelled, example
from cxg.workbench.editing import Stale
from cxg.workbench.mistakes import AT_A_TIME
from cxg.workbench.workspace import NoSuch, Workspace, sentence_at

log = logging.getLogger(__name__)

ENOUGH = 1_000  # sentences ranked, after which the review of a longer text may begin


def sureness(frame: Frame) -> float:
    """The chance that a frame's sense and all its roles are right, were they independent."""
    chances = [frame.confidence, *[role.confidence for role in frame.roles]]
    return prod([chance for chance in chances if chance is not None])


def reviewable(
    items: Iterable[Item], split: Callable[[str, str], Sentence] = tokenise
) -> list[Sentence]:
    """The sentences of an input, each only once."""
    found: dict[tuple[str, ...], Sentence] = {}
    for item in items:
        if isinstance(item, Raw) and item.error:
            log.warning("sentence %s is left out of the review: %s", item.id, item.error)
            continue
        sentence = split(item.text, item.id) if isinstance(item, Raw) else item.sentence
        if sentence.is_skeleton:
            raise UsageError("a skeleton has no words to review")
        if sentence.tokens:
            found.setdefault(words_of(sentence), sentence)
    if not found:
        raise UsageError("the text to review holds no sentence")
    return list(found.values())


class Review:
    """The order is settled once, but a frame is shown as the grammar gives it at its turn."""

    def __init__(self, workspace: Workspace, sentences: Sequence[Sentence], path: str) -> None:
        self._workspace, self._sentences, self._answers = workspace, sentences, Answers(path)
        self._words = [words_of(sentence) for sentence in sentences]
        self._places = {words: place for place, words in enumerate(self._words)}
        self._queue: list[tuple[float, int, int]] = []  # a frame's sureness, sentence and word
        self._turn = Lock()
        self._ranking = Task(self._rank)

    def show(self, place: int | None, word: int) -> Record:
        """How far the review has come, and this word or else the next one that is due."""
        ranked = len(self._sentences) if self._ranking.result() else self._ranking.done
        with self._turn:
            queue = list(self._queue)
        answers = {k: a for k, a in self._answers.read().items() if k[0] in self._places}
        settled = {(self._places[words], at) for words, at in answers}
        due = [each[1:] for each in queue if each[1:] not in settled]
        is_ready = ranked == len(self._sentences) or (ranked >= ENOUGH and bool(due))
        if place is None and is_ready and due:
            place, word = due[0]
        key = None if place is None else self._key(place, word)
        order = list(answers)
        earlier = order[: order.index(key)] if key in answers else order
        skipped = [each for each, answer in answers.items() if not answer.frame]
        return {
            "file": self._answers.path,
            "ready": is_ready or key is not None,
            "ranked": ranked,
            "sentences": len(self._sentences),
            "reviewed": len(answers) - len(skipped),
            "skipped": len(skipped),
            "due": len(due),
            "previous": self._located(earlier[-1]) if earlier else None,
            "first_skipped": self._located(skipped[0]) if skipped else None,
            "item": key and self._item(key) | {"saved": _saved(answers.get(key))},
        }

    def answer(
        self,
        tokens: Sequence[str],
        predicate: Labelled | int,  # a word's place alone skips it
        roles: Sequence[Labelled],
        replaced: str | None,
    ) -> None:
        """Save a frame of the sentence that has these tokens."""
        if (place := self._places.get(words_of(Sentence.from_tokens(tokens)))) is None:
            raise Stale("the text under review no longer has this sentence")
        if isinstance(predicate, int):
            line = skipping(self._sentences[place], self._key(place, predicate)[1])
        else:
            line = example(self._sentences[place], predicate, roles)
        try:
            self._answers.save(line, replaced)
        except Malformed as fault:
            raise UsageError(fault.cause) from None

    def _rank(self, progress: Progress) -> bool:
        for start in range(0, len(self._sentences), AT_A_TIME):
            progress(start, len(self._sentences))
            some = self._workspace.comprehend(self._sentences[start : start + AT_A_TIME], True)
            with self._turn:
                for place, frameset in enumerate(some, start):
                    for frame in frameset:
                        insort(self._queue, (sureness(frame), place, frame.predicate.start))
        return True

    def _key(self, place: int, word: int) -> Key:
        if not 0 <= word < len(sentence_at(self._sentences, place).tokens):
            raise NoSuch("word", f"the sentence has no word at place {word}")
        return self._words[place], word

    def _located(self, key: Key) -> Record:
        return {"sentence": self._places[key[0]], "word": key[1]}

    def _item(self, key: Key) -> Record:
        place, word = self._places[key[0]], key[1]
        sentence = self._sentences[place]
        [frameset] = self._workspace.comprehend([sentence], True)
        tags, phrases = dict[int, str](), set()
        for tree, offset, *_ in self._workspace.parses(sentence):
            tags.update(enumerate(tree.tags, offset))
            phrases |= {(offset + start, offset + end) for _, start, end in tree.phrases}
        typed = [each.tokens for each in as_sentences(split_sentences(sentence.text))]
        before, after = self._sentences[max(place - 1, 0) : place], self._sentences[place + 1 :][:1]
        return self._located(key) | {
            "record": frameset.to_record(),
            "lemma": lemma(sentence.tokens[word], tags.get(word, "NN")),
            "phrases": sorted(phrases),
            "context": ["".join([each.text for each in side]) for side in (before, after)],
            "typable": typed == [sentence.tokens],  # so the Teach view can be given its text
        }


def _saved(answer: Answer | None) -> Record | None:
    return answer and {"line": answer.line, "frame": answer.frame and answer.frame.to_record()}
