"""Why a word lacks the role or the sense that gold, or another system, gives it."""

import math
from typing import NamedTuple

from cxg.comprehension.engine import Window
from cxg.comprehension.search import Analysis, Search
from cxg.comprehension.trace import Explainer, outline, steps_of
from cxg.constructions.construction import GUESSED_LEMMA
from cxg.fcg.units import Unit
from cxg.frames import Record
from cxg.grammar.features import RULED_OUT
from cxg.search.candidates import Step
from cxg.search.decoding import Filling, clash
from cxg.sentence import Sentence

CHANGED = "The search chose it, and then a construction after the search changed the frame."


class Question(NamedTuple):
    """A role's label and tokens or, without those, a roleset."""

    name: str
    start: int | None = None
    end: int | None = None


def answer(window: Window, word: Unit, analysis: Analysis, question: Question) -> Record:
    """`why` the analysis lacks it, and the `offer` that came closest, if there was one."""
    if question.start is None:
        return _sense(window.search, word, analysis, question.name)
    return _role(window, word, analysis, question)


def _sense(search: Search, word: Unit, analysis: Analysis, roleset: str) -> Record:
    other = next((each for each in search.analyses(word) if _roleset(each) == roleset), None)
    if other and _roleset(analysis) == roleset:
        return {"why": CHANGED}
    if other:
        return _outscored(search, analysis, other, _sense_step(search, other))
    if roleset.lower() in word.features.get(RULED_OUT, ()):
        return {"why": "A construction before the search rules that sense out here."}
    return {"why": f"No construction that matches this word is linked to {roleset}."}


def _role(window: Window, word: Unit, analysis: Analysis, role: Question) -> Record:
    search = window.search

    def gives(step: Filling) -> bool:
        return role in [(label, unit.start, unit.end) for label, unit in step.roles]

    if any(map(gives, analysis.steps)):
        return {"why": CHANGED}
    explainer = Explainer(search, analysis)
    options = explainer.options if analysis.opening else []
    if option := next(filter(gives, options), None):
        offer = steps_of(search, analysis._replace(chosen=(option,)))[-1]
        rivals = [step for step in explainer.steps if clash(step, offer)]
        on_its_words = next((s for s in rivals if _span(s) == _span(offer)), None)
        margins = explainer.margins(on_its_words, offer, analysis.row)
        return {
            "offer": outline(offer),
            "why": _shut_out(offer, rivals, window.sentence),
            "decided_by": margins,
        }
    for other in search.analyses(word):
        if step := next(filter(gives, steps_of(search, other)), None):
            return _outscored(search, analysis, other, step)
    if any(role[1:] in _span(each) for each in options):
        return {"why": f"Slots reach these words, but none of them gives {role.name}."}
    if not window.structure.covering(role.start or 0, role.end or 0):
        return {"why": "The tree has no phrase of just these words, so no slot can take them."}
    return {"why": "No construction that matches leads from this word to that phrase."}


def _shut_out(offer: Step, rivals: list[Step], sentence: Sentence) -> str:
    taken = " and ".join(
        " with ".join(f"{label} “{sentence.span(u.start, u.end).text}”" for label, u in step.roles)
        + f" ({step.score:.2f})"
        for step in rivals
    )
    other = f"It cannot stand beside {taken}" if rivals else "Giving no role scores 0"
    margin = sum(step.score for step in rivals) - offer.score
    if math.isclose(margin, 0, abs_tol=1e-9):
        return f"{other}: a tie, which the rest of the frame or the inventory’s order decides."
    if margin < 0:
        return f"{other}, and the frame as a whole scores more without it."
    return f"{other}, which comes to {margin:.2f} more."


def _outscored(search: Search, analysis: Analysis, other: Analysis, step: Step) -> Record:
    """`step` is the one that was asked about, in another analysis."""
    own = _roleset(analysis) or "evoking no frame"
    why = f"Its analysis scores {other.score:.2f}, against {analysis.score:.2f} for {own}."
    if math.isclose(other.score, analysis.score, abs_tol=1e-9):
        why += (
            " It is a tie, which goes to the more frequent sense, or else by the inventory’s order."
        )
    ours = _sense_step(search, analysis) if analysis.opening else None
    margins = Explainer(search, analysis).margins(ours, _sense_step(search, other), other.row)
    return {"offer": outline(step), "why": why, "decided_by": margins}


def _sense_step(search: Search, analysis: Analysis) -> Step:
    return steps_of(search, analysis)[len(analysis.opening) - 1]


def _roleset(analysis: Analysis) -> str:
    return (analysis.roleset or "").replace(GUESSED_LEMMA, analysis.word.lemma)


def _span(step: Filling) -> list[tuple[int, int]]:
    return [(unit.start, unit.end) for _, unit in step.roles]
