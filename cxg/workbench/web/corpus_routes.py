"""Routes over a loaded corpus: the grammar's errors on it, and search."""

from collections import Counter

from fastapi import APIRouter

from cxg.frames import Record
from cxg.workbench.mistakes import MistakeKind, WrongFrame
from cxg.workbench.web.parameters import Held, Limit, Place, Words
from cxg.workbench.workspace import Corpus

LISTED = 15

router = APIRouter()


@router.get("/errors")
def errors(
    workspace: Held,
    corpus: Place = 0,
    role: Words = "",
    roleset: Words = "",
    construction: Words = "",
    kind: MistakeKind | None = None,
    offset: Place = 0,
    limit: Limit = 20,
) -> Record:
    """Gold against predicted. Until `done` reaches `sentences`, those two are all there is."""
    gold = workspace.corpus(corpus)
    comparison = workspace.comparison(gold)
    if comparison.failure:
        raise comparison.failure
    progress = {"done": comparison.done, "sentences": len(gold.framesets)}
    if progress["done"] < progress["sentences"]:
        return progress
    wrong = comparison.where(role, roleset, construction, kind or "")
    kinds = Counter(mistake.kind for frame in wrong for mistake in frame.mistakes)
    return progress | {
        "scores": {name: counts.to_record() for name, counts in comparison.scores.items()},
        "mistakes": kinds.total(),
        "kinds": dict(kinds.most_common()),
        "constructions": comparison.culprits(wrong)[:LISTED],
        "total": len(wrong),
        "frames": [_wrong_frame(frame, gold) for frame in wrong[offset : offset + limit]],
    }


@router.get("/search")
def search(
    workspace: Held, pattern: Words, corpus: Place = 0, offset: Place = 0, limit: Limit = 50
) -> Record:
    """The frames that fit a pattern, their rolesets, and the words most attracted to it."""
    searched = workspace.corpus(corpus)
    results = searched.concordancer.search(pattern)
    hits = [
        {
            "sentence": searched.place_of(hit.frameset),
            "id": hit.frameset.id,
            "tokens": hit.frameset.tokens,
            "frame": hit.frame.to_record(),
        }
        for hit in results.hits[offset : offset + limit]
    ]
    return results.to_record(limit=0) | {"hits": hits}


def _wrong_frame(wrong: WrongFrame, corpus: Corpus) -> Record:
    frameset = corpus.framesets[wrong.sentence]
    return {
        "sentence": wrong.sentence,
        "id": frameset.id,
        "tokens": frameset.tokens,
        "gold": wrong.gold and wrong.gold.to_record(),
        "predicted": wrong.predicted and wrong.predicted.to_record(),
        "mistakes": [mistake._asdict() for mistake in wrong.mistakes],
    }
