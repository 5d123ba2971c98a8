"""One predicate's search laid open: the tree, each analysis step by step, and what lost."""

from collections.abc import Sequence

from cxg.comprehension.applications import lineage
from cxg.comprehension.engine import Analysis, Engine, Window
from cxg.fcg.steps import TransientStructure
from cxg.frames import FrameSet, Record
from cxg.parser.parsing import Parse
from cxg.sentence import Sentence
from cxg.workbench.analyses import best_analyses, ranked_analyses
from cxg.workbench.drawn_units import DrawnUnits
from cxg.workbench.frameless import why_no_frame
from cxg.workbench.replay import searched_steps, written_steps

ANALYSES = 6
FOR_ONE_OPENING = 3  # so that other senses have room


def explain(
    engine: Engine,
    frameset: FrameSet,
    parses: Sequence[Parse],
    word: int | None,
    opened: int,
    listed: int,
) -> Record:
    """The search for the word at this place, or else for the one whose frame covers the most.

    Of its analyses, only the one at the place `opened` is given step by step, with the
    `listed` best constructions that it passed over.
    """
    sentence = frameset.sentence
    [windows] = engine.windows([(sentence, parses)])
    searched = [search.predicate.start for window in windows for search in window.searches]
    covered = {f.predicate.start: sum(r.end - r.start for r in f.roles) for f in frameset}
    if word is None:
        word = max(covered, key=covered.__getitem__, default=next(iter(searched), 0))
    words = [each for window in windows for each in window.structure.words]
    candidates = sorted({*searched, *covered, *(w.start for w in words if engine.index.lexical(w))})
    window = next(window for window in windows if window.structure.word_at(word))
    walk = _Walk(engine, sentence, window, word, listed)
    ranked: Sequence[Analysis | None]
    ranked = ranked_analyses(engine, sentence, window, word, ANALYSES, FOR_ONE_OPENING)
    if word in covered and not ranked:  # a written construction gave the frame
        ranked = [None]
    analyses = [walk.analysis(each, place == opened) for place, each in enumerate(ranked)]
    why = why_no_frame(engine.grammar, frameset, walk.word, word in candidates, analyses)
    return {
        "word": word,
        "candidates": candidates,
        "units": walk.units.records,
        "analyses": analyses,
        "why_no_frame": why,
    }


class _Walk:
    """Carries each analysis of one word through the later sets, beside the other words' winners."""

    def __init__(
        self, engine: Engine, sentence: Sentence, window: Window, word: int, listed: int
    ) -> None:
        self.engine, self.sentence, self.window, self.listed = engine, sentence, window, listed
        structure = window.structure
        self.word = structure.words[word - structure.root.start]
        self.units = DrawnUnits(structure, sentence)
        self.others = [a for w, a in best_analyses(engine, sentence, window).items() if w != word]
        self.saved = [(unit, dict(unit.features)) for unit in structure.units]

    def analysis(self, analysis: Analysis | None, opened: bool) -> Record:
        """One without a frame is the choice to evoke none, unless a construction `removed` it."""
        goal = analysis.goal if analysis else TransientStructure((), 0.0)
        earlier = written_steps(self.window.applied, self.units) if opened else []
        steps = list(searched_steps(analysis, self.units)) if opened and analysis else []
        chosen = [*self.others, analysis] if analysis else self.others
        winners = self.engine.winners(self.sentence, self.window, chosen)
        frame = dict(winners.frames()).get(self.word)
        record: Record = {"frame": frame and frame.to_record(), "score": goal.score}
        for construction, _, changes in winners.applied if goal.steps and not frame else ():
            if any(change[:2] == (self.word, "roleset") for change in changes):
                record["removed_by"] = construction.name
        if opened:
            own = lineage(self.word, self.window.applied, winners.applied)
            later = written_steps(winners.applied, self.units)
            record |= {"par": goal.par, "steps": steps} | self._passed_over(goal)
            for name, written in (("earlier", earlier), ("later", later)):
                record[name] = [s for s in written if _is_among(s, own.get(name, ()))]
        del self.window.structure.units[len(self.saved) :]
        for unit, features in self.saved:
            unit.features = dict(features)
        return record

    def _passed_over(self, goal: TransientStructure) -> Record:
        unused = sorted((o for o in goal.options if o not in goal.steps), key=lambda o: -o.score)
        listed = [
            {
                "construction": option.construction.name,
                "roles": [{"label": r, "start": u.start, "end": u.end} for r, u in option.roles],
                "score": option.score,
            }
            for option in unused[: self.listed]
        ]
        return {"passed_over": listed, "passed_over_total": len(unused)}


def _is_among(step: Record, records: Sequence[Record]) -> bool:
    return any(record.items() <= step.items() for record in records)
