"""One predicate's search laid open: the tree, each analysis step by step, and what lost."""

from collections.abc import Sequence
from itertools import product

from cxg.comprehension.engine import Engine
from cxg.comprehension.extraction import extract
from cxg.comprehension.trace import trace
from cxg.english.derender import derender
from cxg.fcg.search import Search
from cxg.fcg.steps import Step, TransientStructure
from cxg.fcg.units import InitialStructure, Unit
from cxg.frames import Frame, FrameSet, Record
from cxg.parser.parsing import Parse
from cxg.sentence import Sentence
from cxg.workbench.frameless import why_no_frame

ANALYSES = 6
QUOTED_WORDS = 6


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
    searches = {search.predicate.start: search for search in engine.searches(sentence, parses)}
    if word is None:
        covered = {f.predicate.start: sum(r.end - r.start for r in f.roles) for f in frameset}
        word = max(covered, key=covered.__getitem__, default=next(iter(searches), 0))
    structures = [derender(sentence.tokens, parse) for parse in parses]
    candidates = [w.start for each in structures for w in each.words if engine.index.lexical(w)]
    search = searches.get(word)
    structure = search.structure if search else next(s for s in structures if s.word_at(word))
    units = _Units(structure, sentence)
    analyses = _analyses(engine, search, sentence, units, opened) if search else []
    for analysis in analyses[opened : opened + 1]:
        analysis["passed_over_total"] = len(analysis["passed_over"])
        del analysis["passed_over"][listed:]
    unit = structure.word_at(word)
    assert unit
    return {
        "word": word,
        "candidates": candidates,
        "units": units.records,
        "analyses": analyses,
        "why_no_frame": why_no_frame(engine.grammar, frameset, unit, word in candidates, analyses),
    }


class _Units:
    """The units of a tree, numbered from the top down. A near miss joins when it is asked for."""

    def __init__(self, structure: InitialStructure, sentence: Sentence) -> None:
        self.sentence = sentence
        self.records: list[Record] = []
        self._places: dict[Unit, int] = {}
        waiting = [structure.root]
        while waiting:
            self.place(unit := waiting.pop())
            waiting += reversed(unit.children)

    def place(self, unit: Unit) -> int:
        if unit not in self._places:
            self._places[unit] = len(self.records)
            self.records.append(
                {
                    "name": self.name(unit),
                    "label": unit.label,
                    "start": unit.start,
                    "end": unit.end,
                    "parent": self._places[unit.parent] if unit.parent else None,
                    "near_miss": unit.is_near_miss,
                    "features": self._features(unit),
                }
            )
        return self._places[unit]

    def name(self, unit: Unit) -> str:
        if unit.children:
            return f"{unit.syn_class}-{unit.start}-{unit.end}"
        return f"{self.sentence.tokens[unit.start].lower()}-{unit.start}"

    def _features(self, unit: Unit) -> dict[str, str]:
        words = self.sentence.tokens[unit.start : unit.end]
        words = words if len(words) <= QUOTED_WORDS else (*words[:2], "…", *words[-2:])
        features = {
            "string": f'"{" ".join(words)}"',
            "syn-class": "{" + unit.syn_class + "}",
            "lemma": unit.lemma and f'"{unit.lemma}"',
            "marker": unit.marker and f'"{unit.marker}"',
            "voice": unit.voice,
            "parent": unit.parent and self.name(unit.parent),
        }
        return {name: value for name, value in features.items() if value}


def _analyses(
    engine: Engine, search: Search, sentence: Sentence, units: _Units, opened: int
) -> list[Record]:
    """The distinct analyses, best first. One without a frame is the choice to evoke none."""
    rolesets = engine.grammar.rolesets
    goals: dict[Frame | None, TransientStructure] = {}
    for goal in search.best(ANALYSES // 2):  # so that one opening leaves room for the others
        goals.setdefault(extract(goal, search, sentence, rolesets) if goal.steps else None, goal)
        if len(goals) == ANALYSES:
            break
    return [
        {"frame": frame and frame.to_record(), "score": goal.score}
        | (_analysis(goal, frame, search, units) if place == opened else {})
        for place, (frame, goal) in enumerate(goals.items())
    ]


def _analysis(
    goal: TransientStructure, frame: Frame | None, search: Search, units: _Units
) -> Record:
    traced = trace(goal, [], search)
    added: dict[str, list[str]] = {}
    for step, record in zip(goal.steps, traced["steps"], strict=True):
        assert frame
        before, added = added, _applied(added, step, frame.roleset, units)
        record |= {"matched": _matched(step, search, units), "before": before, "after": added}
    unused = sorted((o for o in goal.options if o not in goal.steps), key=lambda o: -o.score)
    passed_over = [
        {
            "construction": option.construction.name,
            "roles": [{"label": r, "start": u.start, "end": u.end} for r, u in option.roles],
            "score": option.score,
        }
        for option in unused
    ]
    return {"par": goal.par, "steps": traced["steps"], "passed_over": passed_over}


def _applied(
    features: dict[str, list[str]], step: Step, roleset: str, units: _Units
) -> dict[str, list[str]]:
    """What constructions have added to the frame-evoking element, once this step is taken too."""
    construction, evoker = step.construction, units.name(step.predicate)
    added = {name: [value] for name, value in construction.contributing["?fee"].items()}
    added["meaning"] = [f"frame({roleset}, {evoker})"] if construction.roleset else []
    added["meaning"] += [
        f"frame-element({label.lower()}, {evoker}, {units.name(unit)})"
        for label, unit in step.roles
    ]
    return features | {name: features.get(name, []) + new for name, new in added.items() if new}


def _matched(step: Step, search: Search, units: _Units) -> list[Record]:
    """The units that the construction's form matched, each with its variable and its role."""
    labels = {unit: label for label, unit in step.roles}
    variables = dict(zip(_bound(step, search), step.construction.variables, strict=False))
    return [
        {"unit": units.place(unit), "variable": variables.get(unit), "role": labels.get(unit)}
        for unit in dict.fromkeys([*variables, step.predicate, *labels])
    ]


def _bound(step: Step, search: Search) -> list[Unit]:
    """A step keeps only its roles' units, so the rest of the match is found again."""
    form = step.construction.form
    places = [place for place, _ in step.construction.roles]
    known = dict(zip(places, [unit for _, unit in step.roles], strict=False))
    ends = [
        [known[leg.leaf]]
        if leg.leaf in known
        else [unit for route, unit in search.reached if route.leg and route.leg[1:] == leg[1:]]
        for leg in form.legs()
    ]
    for leaves in product(*ends):
        bound = form.bind(step.predicate, leaves)
        if bound and all(bound[place] is unit for place, unit in known.items()):
            return bound
    return []
