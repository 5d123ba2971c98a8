"""One predicate's search laid open: the tree, each analysis step by step, and what lost."""

from collections.abc import Sequence

from cxg.comprehension.applications import lineage
from cxg.comprehension.engine import Engine, Window
from cxg.comprehension.framing import Framing
from cxg.comprehension.search import Analysis
from cxg.comprehension.trace import Explainer, outline
from cxg.constructions.construction import Kind
from cxg.fcg.units import Unit
from cxg.frames import Frame, FrameSet, Record
from cxg.grammar.grammar import Grammar
from cxg.parser.parsing import Parse
from cxg.workbench.drawn_units import DrawnUnits
from cxg.workbench.glosses import glossed
from cxg.workbench.names import readings
from cxg.workbench.questions import Question, answer
from cxg.workbench.replay import searched_steps, written_steps

ANALYSES = 6
FOR_ONE_OPENING = 3  # so that other senses have room
_CLASSES = {"v": "a verb", "n": "a noun", "adj": "an adjective", "adv": "an adverb"}
_CLASSES |= {"name": "a name", "pron": "a pronoun", "punct": "punctuation"}


def explain(
    engine: Engine,
    frameset: FrameSet,
    parses: Sequence[Parse],
    word: int | None,
    opened: int,
    listed: int,
    question: Question | None = None,
) -> Record:
    """The search for the word at this place, or else for the main predicate.

    Of its analyses, only the one at the place `opened` is given step by step, with the
    `listed` best constructions that it passed over, and the `answer` to a question.
    """
    sentence = frameset.sentence
    [windows] = engine.windows([(sentence, parses)], count=ANALYSES)
    words, search = [each for w in windows for each in w.structure.words], windows[0].search
    searched = [each.start for each in words if search.rows(each)]
    covered = {frame.predicate.start: _prominence(frame) for frame in frameset}
    main = max(covered, key=covered.__getitem__, default=next(iter(searched), 0))
    word = main if word is None else word
    candidates = sorted({*searched, *covered, *(w.start for w in words if engine.index.lexical(w))})
    window = next(window for window in windows if window.structure.word_at(word))
    walk = _Walk(engine, window, word, listed)
    ranked: Sequence[Analysis] = search.ranked(walk.word, ANALYSES, FOR_ONE_OPENING)
    if word in covered and not ranked:  # a written construction gave the frame
        ranked = [Analysis(walk.word)]
    analyses = [walk.analysis(each, place == opened) for place, each in enumerate(ranked)]
    why = why_no_frame(engine.grammar, frameset, walk.word, word in candidates, analyses)
    answered = None
    if question:
        asked = ranked[opened] if opened < len(ranked) else Analysis(walk.word)
        answered = answer(window, walk.word, asked, question)
        answered["decided_by"] = glossed(answered.get("decided_by", ()))
    return {
        "word": word,
        "main": main,
        "answer": answered,
        "candidates": candidates,
        "units": walk.units.records,
        "analyses": analyses,
        "why_no_frame": why,
    }


def _prominence(frame: Frame) -> tuple[bool, int]:
    """The main predicate is the verb whose roles cover the most, if any verb heads a clause."""
    is_verb = any("@" not in name for name in frame.constructions)
    return is_verb, sum(role.end - role.start for role in frame.roles)


class _Walk:
    """Carries each analysis of one word through the later sets, beside the other words' winners."""

    def __init__(self, engine: Engine, window: Window, word: int, listed: int) -> None:
        self.engine, self.window, self.listed = engine, window, listed
        sentence, structure, _, search = window
        self.word = structure.words[word - structure.root.start]
        self.units = DrawnUnits(structure, sentence)
        self.others = [a for a in search.best(structure) if a.word.start != word]

    def analysis(self, analysis: Analysis, opened: bool) -> Record:
        """One without a frame is the choice to evoke none, unless a construction `removed` it."""
        sentence, structure, applied, search = self.window
        earlier, steps = written_steps(applied, self.units) if opened else [], []
        with structure.trial():
            framing = Framing(sentence, structure, self.engine.grammar)
            for other in self.others:
                framing.merge(search, other)
            if analysis.opening and (merged := framing.merge(search, analysis, traced=opened)):
                steps = [*searched_steps(search, analysis, merged, self.units)]
            framing.finish(self.engine.stages)
            frame = dict(framing.frames()).get(self.word)
            record: Record = {"frame": frame and frame.to_record(), "score": analysis.score}
            for construction, _, changes in (
                framing.applied if analysis.opening and not frame else ()
            ):
                if any(change[:2] == (self.word, "roleset") for change in changes):
                    record["removed_by"] = construction.name
            if opened:
                own = lineage(self.word, applied, framing.applied)
                later = written_steps(framing.applied, self.units)
                record |= {"par": analysis.par, "steps": steps} | self._passed_over(analysis)
                for name, written in (("earlier", earlier), ("later", later)):
                    record[name] = [s for s in written if _is_among(s, own.get(name, ()))]
        return record

    def _passed_over(self, analysis: Analysis) -> Record:
        options = Explainer(self.window.search, analysis).options if analysis.opening else []
        taken = [option[:2] for option in analysis.chosen]
        unused = [option for option in options if option[:2] not in taken]
        listed = [*map(outline, unused[: self.listed])]
        return {"passed_over": listed, "passed_over_total": len(unused)}


def _is_among(step: Record, records: Sequence[Record]) -> bool:
    return any(record.items() <= step.items() for record in records)


def why_no_frame(
    grammar: Grammar, frameset: FrameSet, word: Unit, matched: bool, analyses: Sequence[Record]
) -> str | None:
    """None if it has one. `matched` says whether a lexical construction matches the word."""
    if any(frame.predicate.start == word.start for frame in frameset):
        return None
    token = frameset.tokens[word.start]
    for frame in frameset:
        parts = [frame.predicate, *(role.span for role in frame.roles if role.label == "C-V")]
        if any(part.start <= word.start < part.end for part in parts):
            return f"“{token}” is part of the predicate that evokes {frame.roleset}."
    if analyses and (remover := analyses[0].get("removed_by")):
        return f"“{token}” evokes no frame, because the construction {remover} takes it away."
    if best := next((analysis for analysis in analyses if analysis["frame"]), None):
        return (
            f"“{token}” evokes no frame, because its best sense, {best['frame']['roleset']}, "
            f"scores {best['score']:.2f}, which does not beat the 0 of evoking none."
        )
    if matched:
        return f"A lexical construction matches “{token}”, but no linked structure and sense do."
    reading = _CLASSES.get(word.syn_class, word.label)
    others = [
        name
        for name in readings(grammar, word.lemma or token)
        if grammar.inventory[name].kind is Kind.LEXICAL
    ]
    return (
        f"“{token}” evokes no frame: the tree has it as {reading}, and no lexical construction "
        f"matches {word.lemma or token}({word.syn_class})."
    ) + f" The grammar does have {', '.join(others)}." * bool(others)
