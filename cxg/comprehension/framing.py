"""Frames in the transient structure: merged there, revised by later sets, and read off at the end.

    gave    roleset=give.01  arg0=<Sarah>  arg2=<Peter>  arg1=<a watch>      the frame itself
            role=…  core-role=…  pag=<Sarah>  gol=<Peter>  ppt=<a watch>     views of its roles
            defines=arg0|arg1|arg2|pag|ppt|gol                               what the frame file has
            construction, status, cue, kind, modality, who, what …           from the later sets

When a set changes a roleset or a role, the views follow before the next set applies. A role that is
given to a unit takes the place of any that overlaps it, or has the same core label.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter

from cxg.comprehension.names import Heads
from cxg.comprehension.search import Analysis, Search
from cxg.constructions.construction import Construction, is_guess
from cxg.constructions.spelling import FEE
from cxg.corpus.labels import role_feature, roleset_name, verbnet_numbers
from cxg.fcg.dependencies import DependencyStructure, ancestors
from cxg.fcg.match import Bindings
from cxg.fcg.merge import contribute, distinct, without
from cxg.fcg.plain import Application, matches_of
from cxg.fcg.stages import Stages
from cxg.fcg.units import HEAD, InitialStructure, Unit, Value
from cxg.frames import CORE, PREDICATE, ROLE_COLUMNS, Frame, Role, Roleset
from cxg.grammar.features import FUNCTION_TAGS, ROLE_VIEWS, is_role
from cxg.grammar.grammar import Grammar
from cxg.search.decoding import Option, share_among_rivals
from cxg.search.patterns import Filled, filled, form_alone
from cxg.sentence import Sentence, Span

APART = f"C-{PREDICATE}"  # the label of a predicate's words that do not follow it at once

Source = tuple[str | None, float | None, str | None]  # a role's construction, confidence, meaning


@dataclass(slots=True)
class _Credit:
    """What the units do not say of a frame: how it is spelt, and how sure each part of it is."""

    roleset: str
    confidence: float | None
    end: int  # of the predicate's words
    guessed: bool = False
    given: Frame | None = None  # if it came from a corpus or a model
    labels: dict[str, str] = field(default_factory=dict)  # by the features that have its roles
    sources: dict[tuple[str, Unit], Source] = field(default_factory=dict)


class Framing:
    """The frames of one transient structure."""

    def __init__(self, sentence: Sentence, structure: InitialStructure, grammar: Grammar) -> None:
        self.sentence, self.structure, self.grammar = sentence, structure, grammar
        self.applied: list[Application] = []  # by the later sets
        self._credits: dict[Unit, _Credit] = {}
        self._heads = Heads(grammar.classes, structure)
        self._is_detailed = False  # whether there are later sets, which say more of the frames

    def merge(self, search: Search, analysis: Analysis, traced: bool = False) -> list[Application]:
        """Merge the constructions of an analysis. Unless `traced`, only roles' units are bound."""
        word, name = analysis.word, analysis.roleset or ""
        evoked, confidence = search.confidence(analysis)
        guessed = is_guess(name)
        name = word.lemma + name[1:] if guessed else name
        credit = _Credit(name, round(confidence, 4), word.end, guessed)
        self._credits[word.first or word], applied = credit, []
        for step in analysis.steps:
            construction, roles = step.construction, step.roles
            bindings = None if traced else construction.bind(word, roles)
            bindings = bindings or _bindings(construction, word, roles, self.grammar)
            changes = contribute(construction.merged, bindings)
            if traced:
                applied.append(Application(construction, bindings, changes or []))
            for label, unit in roles:
                if type(step) is Option:
                    options = search.options[analysis.row]
                    share = share_among_rivals(step, label, unit, options)
                    chance = (evoked * share) ** search.confidence_power
                else:
                    chance = search.share_of_openings(word, (label, unit))
                credit.labels[feature := role_feature(label)] = label
                credit.sources[feature, unit] = construction.name, round(chance, 4), None
        return applied

    def give(self, frame: Frame) -> None:
        """Put a frame that comes from elsewhere where the search would have merged it."""
        if not (word := self.structure.word_at(frame.evoking_token)):
            return
        credit = _Credit(frame.roleset, frame.confidence, frame.predicate.end, frame.guessed, frame)
        self._credits[word], word.features["roleset"] = credit, (frame.roleset.lower(),)
        for role in frame.roles:
            unit = self.structure.covering(role.start, role.end, word) or Unit(
                "", "", role.start, role.end
            )
            credit.labels[feature := role_feature(role.label)] = role.label
            credit.sources[feature, unit] = role.construction, role.confidence, role.description
            word.features[feature] = (*word.features.get(feature, ()), unit)

    def finish(self, stages: Stages, traced: bool = True) -> None:
        """Apply the sets that follow the search. `applied` is complete only if `traced`."""
        finish_all([self], stages, traced)

    def frames(self) -> list[tuple[Unit, Frame]]:
        """The frames in sentence order, each with the word that evokes it."""
        words = sorted(self._credits, key=lambda word: word.start)
        return [(word, self._frame(word, self._credits[word])) for word in words]

    def _apply(self, stages: Stages, name: str, traced: bool) -> None:
        self._is_detailed = True
        applied = stages.apply(name, self.structure.units, None if traced else _revises_frame)
        self.applied += applied
        revised: dict[Unit, Unit] = {}
        for construction, _, changes in applied:
            for word, feature, old, new in changes:
                if feature == "roleset":
                    self._set_roleset(revised.setdefault(word, word), new)
                elif _revises_frame(feature) and (credit := self._credits.get(word)):
                    if (
                        feature.upper() in CORE or f"core-{feature}" in word.features
                    ):  # its constellation no longer describes it
                        word.features.pop("constellation", None)
                    credit.labels.setdefault(feature, self._label(feature))
                    source, revised[word] = (construction.name, credit.confidence, None), word
                    for unit in without(old, new):
                        _take(word, feature, unit)
                    for unit in without(new, old):
                        if type(unit) is Unit:
                            self._make_room(word, feature, unit, source)
        for word in revised:
            for view in ROLE_VIEWS:
                word.features.pop(view, None)
            if word in self._credits:
                self._add_views(word, self._credits[word])

    def _label(self, feature: str) -> str:
        if not feature.startswith("arg-"):
            return feature.upper()
        return self.grammar.labels.get(feature, feature.removeprefix("arg-"))

    def _set_roleset(self, word: Unit, values: tuple[Value, ...]) -> None:
        if values and word is self.structure.word_at(word.start):
            name = roleset_name(str(values[0]))
            name = name if "." in name else self.grammar.spellings.get(name, name)
            credit = self._credits.setdefault(word, _Credit(name, 1.0, word.end))
            credit.roleset, credit.confidence, credit.guessed = name, 1.0, False
        elif removed := self._credits.pop(word, None):
            word.features.pop("constellation", None)
            for feature, unit in removed.sources:
                _take(word, feature, unit)

    def _make_room(self, word: Unit, feature: str, unit: Unit, source: Source) -> None:
        """Credit a role that a construction has just given, and take away what is in its way."""
        credit = self._credits[word]
        if unit.start < credit.end and word.start < unit.end:
            _take(word, feature, unit)
            return
        for name, other in [*credit.sources]:
            overlaps = other.start < unit.end and unit.start < other.end
            if (name, other) != (feature, unit) and (
                overlaps or (name == feature and name.upper() in CORE and word.slot_class != HEAD)
            ):
                _take(word, name, other)
        credit.sources[feature, unit] = source
        word.features[feature] = distinct((*word.features.get(feature, ()), unit))
        if feature in ("v", "c-v"):
            _place_predicate(word, credit, feature, unit)

    def _start(self) -> None:
        parts = [unit for word in self._credits for unit in word.features.get("v", ())]
        for inner in [word for part in parts for word in part.words]:  # "bucket", in the idiom
            inner.features.pop("roleset", None)
            self._set_roleset(inner, ())
        for word, credit in self._credits.items():
            if "v" in word.features:
                for unit in sorted(word.features["v"], key=lambda unit: unit.start):
                    _place_predicate(word, credit, "v", unit)
            self._add_views(word, credit)

    def _add_views(self, word: Unit, credit: _Credit) -> None:
        roleset, views = self._roleset(credit), dict[str, tuple[Value, ...]]()
        tags = roleset.functions if roleset else {}
        if roleset and roleset.roles:
            views["defines"] = _lower(*roleset.roles, *tags.values())
        if roleset and roleset.verbnet:
            views["verbnet"] = _class_numbers(roleset.verbnet)
        for _, label, unit, _ in _roles(word, credit):
            for name in _views(label, tags.get(label)):
                views[name] = (*views[name], unit) if name in views else (unit,)
        word.features.pop("role", None)
        word.features.update(views)

    def _roleset(self, credit: _Credit) -> Roleset | None:
        return None if credit.guessed else self.grammar.rolesets.get(credit.roleset)

    def _frame(self, word: Unit, credit: _Credit) -> Frame:
        features, span, given = word.features, self.sentence.span, credit.given
        roleset = self._roleset(credit)
        meanings = roleset.roles if roleset else {}
        columns = {unit: name for name in ROLE_COLUMNS[::-1] for unit in features.get(name, ())}
        roles = []
        for _, label, unit, (construction, confidence, meaning) in _roles(word, credit):
            meaning = meanings.get(label.removeprefix("R-").removeprefix("C-")) or meaning
            whole, head, entity = self._spans(unit, word)
            antecedent = None
            if noun := _first(unit, "referent", Unit):
                own, inner, kind = self._spans(noun, word)
                antecedent = Role(label.removeprefix("R-"), own, head=inner, entity=kind)
            details = (
                head,
                columns.get(unit),
                antecedent,
                entity,
                unit in features.get("amount", ()),
            )
            roles.append(Role(label, whole, construction, confidence, meaning, *details))
        cue, source = _first(word, "cue", Unit), _first(word, "source", Unit)
        copula = _first(word, "carrier", Unit)
        names = (*features.get("constellation", ()), *features.get("construction", ()))
        return Frame(
            credit.roleset,
            span(given.predicate.start if given else word.start, credit.end),
            tuple(roles),
            given.head if given else None,
            credit.guessed,
            credit.confidence,
            (roleset and roleset.description) or (given.description if given else None),
            given.extras if given else {},
            tuple([name for name in names if type(name) is str]),
            _first(word, "status", str),
            cue and span(cue.start, cue.end),
            source and span(source.start, source.end),
            "no" in features.get("event", ()),
            _first(word, "kind", str),
            _first(word, "polarity", str),
            _first(word, "modality", str),
            copula and span(copula.start, copula.end),
            roleset.framenet if roleset else (),
            roleset.verbnet if roleset else (),
        )

    def _spans(self, unit: Unit, word: Unit) -> tuple[Span, Span | None, str | None]:
        """A role's words, those of its head, and the kind of entity that it is."""
        whole = self.sentence.span(unit.start, unit.end)
        if isinstance(self.structure, DependencyStructure):
            if self.grammar.trees.roles_are_heads:
                return whole, whole, None
            others = [role for _, _, role, _ in _roles(word, self._credits[word])]
            apart = {each.head for each in (*others, *ancestors(word))}
            return self.sentence.span(*self.structure.stretch(unit, apart)), whole, None
        if not self._is_detailed:
            return whole, None, None
        start, end, entity = self._heads(unit)
        is_whole = end - start == unit.end - unit.start
        return whole, whole if is_whole else self.sentence.span(start, end), entity


def finish_all(framings: list[Framing], stages: Stages, traced: bool) -> None:
    """`Framing.finish` for many, a set at a time, so that the set's code stays in the cache."""
    for framing in framings:
        framing._start()
    for name in stages.later:
        for framing in framings:
            framing._apply(stages, name, traced)


def _bindings(construction: Construction, word: Unit, roles: Filled, grammar: Grammar) -> Bindings:
    """The search keeps only the units of a match's roles, so the rest of it is found again."""
    matches = matches_of(form_alone(construction), word, grammar)
    fitting = (each for each in matches if not roles or filled(construction, each) == roles)
    found = next(fitting, construction.bind(word, roles) or {FEE: word})
    return {name: found[name] for name in construction.variables if name in found}


def _roles(word: Unit, credit: _Credit) -> list[tuple[int, str, Unit, Source]]:
    """The roles that a word now has, in sentence order."""
    labels, features = credit.labels, word.features
    found = [
        (unit.start, label, unit, source)
        for (feature, unit), source in credit.sources.items()
        if (label := labels[feature]) != PREDICATE and unit in features.get(feature, ())
    ]
    found.sort(key=itemgetter(0))
    return found


def _place_predicate(word: Unit, credit: _Credit, feature: str, unit: Unit) -> None:
    """Words that follow a predicate at once join it, and others stand apart as a role."""
    label = PREDICATE if unit.start == credit.end else APART
    if source := credit.sources.pop((feature, unit), None):
        _take(word, feature, unit)
        credit.labels[name := label.lower()], credit.sources[name, unit] = label, source
        word.features[name] = (*word.features.get(name, ()), unit)
        credit.end = unit.end if label == PREDICATE else credit.end


def _take(word: Unit, feature: str, unit: Unit) -> None:
    if kept := tuple([other for other in word.features.pop(feature, ()) if other is not unit]):
        word.features[feature] = kept


def _first(unit: Unit, feature: str, kind: type) -> Value:
    values = unit.features.get(feature)
    return values[0] if values and type(values[0]) is kind else None


@cache
def _revises_frame(feature: str) -> bool:
    return feature == "roleset" or is_role(feature)


@cache
def _lower(*names: str) -> tuple[str, ...]:
    return tuple([name.lower() for name in names if name])


@cache
def _class_numbers(classes: tuple[str, ...]) -> tuple[str, ...]:
    """VerbNet's classes as constructions see them: `run-51.3.2` is 51, 51.3 and 51.3.2."""
    return tuple(dict.fromkeys([number for name in classes for number in verbnet_numbers(name)]))


@cache
def _views(label: str, tag: str | None) -> Iterable[str]:
    """The features under which a role stands too."""
    tags = [tag.lower()] if tag and tag.lower() in FUNCTION_TAGS else []
    return ("role", "core-role", *tags) if label in CORE else ("role",)
