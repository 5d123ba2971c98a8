"""A corpus held in memory, to search, to compare with and to take examples from."""

from collections.abc import Sequence

from cxg.corpus.reading import is_dependency_corpus
from cxg.frames import FrameSet, Record
from cxg.workbench.naming import Namer
from cxg.workbench.search import Concordancer
from cxg.workbench.sources import Reader

NOT_GOLD = (
    "This corpus is a system's output, not gold annotation: "
    "the scores measure agreement with that system, not accuracy."
)


def is_output(frameset: FrameSet) -> bool:
    """Annotators give no confidences."""
    return any(frame.confidence is not None for frame in frameset)


class Corpus:
    """Sentences are known by their place in it."""

    def __init__(self, name: str, framesets: list[FrameSet], head_words: bool = False) -> None:
        self.name, self.framesets = name, framesets
        self.head_words = head_words  # its roles are single words, as in a dependency corpus
        self.is_output = any(map(is_output, framesets))
        self.concordancer = Concordancer(framesets)
        self.places = {frameset.id: place for place, frameset in enumerate(framesets)}
        self._by_identity = {id(frameset): place for place, frameset in enumerate(framesets)}

    @classmethod
    def read(cls, path: str, reader: Reader = Reader()) -> "Corpus":  # noqa: B008
        """From a file or folder of raw text, or in any annotated format."""
        framesets = list(reader(path))
        is_annotated = not any(map(is_output, framesets))
        return cls(path, framesets, is_annotated and is_dependency_corpus(path))

    def located(self, frameset: FrameSet) -> Record:
        """One of its sentences, with its place, since ids may repeat."""
        place = self._by_identity[id(frameset)]
        return {"sentence": place, "id": frameset.id, "tokens": frameset.tokens}

    def search(
        self, pattern: str, roleset: str, page: slice, namer: Namer, against: "Corpus | None" = None
    ) -> Record:
        """The counts of a search, and a page of its hits, each with its sentence's place."""
        results = self.concordancer.search(pattern, roleset, page, namer)
        other = against.concordancer.search(pattern, roleset, slice(0), namer) if against else None
        hits = [
            self.located(hit.frameset) | {"frame": hit.frame.to_record()} for hit in results.hits
        ]
        return results._replace(hits=[]).to_record(other) | {"hits": hits}


def sentences_among(corpora: Sequence[Corpus], ids: Sequence[str]) -> list[Record]:
    """The sentences of these ids that are loaded, and where."""
    return [
        {"id": id, "corpus": number, "sentence": place, "text": corpus.framesets[place].text}
        for number, corpus in enumerate(corpora)
        for id in ids
        if (place := corpus.places.get(id)) is not None
    ]
