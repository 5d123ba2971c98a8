"""A trained model as a backend: sentences in, framesets out."""

from collections.abc import Iterable, Iterator

from cxg.english.language import as_foreign
from cxg.english.text import as_sentences, refusal
from cxg.errors import UsageError
from cxg.files import StrPath
from cxg.frames import FrameSet
from cxg.neural.labelling import Labeller
from cxg.neural.model import Model
from cxg.parser.parsers import batches
from cxg.parser.training.devices import find_device
from cxg.sentence import Sentence

WORDS_AHEAD = 4096  # read before any is labelled, so that sentences of like length can be grouped


class NeuralBackend:
    """`model` is a file or folder from `cxg neural train`, or None for the shipped English model.

    `inventory` is a name, "all", or None for the model's first. `encoder` is a folder that holds
    the model's encoder, in place of the hub.
    """

    def __init__(
        self,
        model: StrPath | None = None,
        *,
        inventory: str | None = None,
        encoder: str | None = None,
        device: str = "cpu",
    ) -> None:
        found = find_device(device)
        self.model = Model.load(model, encoder).place(found)
        names = [each.name for each in self.model.inventories]
        wanted = (inventory or names[0]).lower()
        self._is_english = model is None
        self._all = wanted == "all"
        self._numbers = [n for n, name in enumerate(names) if self._all or name.lower() == wanted]
        if not self._numbers:
            raise UsageError(f"the model has no inventory {inventory!r}, only {', '.join(names)}")

    def pipe(self, sentences: Iterable[Sentence | str]) -> Iterator[FrameSet]:
        """Find the predicates, their senses and their roles."""
        return self._pipe(map(FrameSet, as_sentences(sentences)), given=False)

    def pipe_given(self, framesets: Iterable[FrameSet]) -> Iterator[FrameSet]:
        """Find senses and roles. Of the input's frames, only the predicates' positions are read."""
        return self._pipe(framesets, given=True)

    def _pipe(self, framesets: Iterable[FrameSet], given: bool) -> Iterator[FrameSet]:
        labeller = Labeller(self.model, self._numbers, self.model.encoder, given, named=self._all)
        for chunk in batches(framesets, lambda each: len(each.tokens), WORDS_AHEAD):
            refusals = [_refusal(each.sentence, self._is_english and not given) for each in chunk]
            accepted = [each for each, no in zip(chunk, refusals, strict=True) if no is None]
            labelled = iter(labeller(accepted))
            yield from (next(labelled) if refused is None else refused for refused in refusals)


def _refusal(sentence: Sentence, only_english: bool) -> FrameSet | None:
    if sentence.is_skeleton:
        return FrameSet(sentence, error="the neural backend needs words, which a skeleton lacks")
    return refusal(sentence) or (as_foreign(sentence) if only_english else None)
