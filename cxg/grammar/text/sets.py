"""The statements that group written constructions into sets, and words and tags into classes."""

import re
from dataclasses import replace

from cxg.constructions.construction import Construction
from cxg.fcg.inventory import SEARCHED, ConstructionSet
from cxg.fcg.notation import write_value
from cxg.fcg.tokens import Mistake, one_of, options, unquote
from cxg.fcg.units import GIVEN
from cxg.grammar import storage
from cxg.grammar.features import OPEN_CLASSES, UNITS, WORD_CLASS
from cxg.grammar.text.draft import Draft
from cxg.grammar.tree_rules import TreeRules

CORRECTIONS = "corrections"  # where a construction goes if no set is named: right after the search
WORD_CLASSES = "word-classes"  # right after de-rendering, for those that overrule the parser
OVERRIDES = "overrides"  # after all others


def with_set(sets: dict[str, ConstructionSet], name: str) -> dict[str, ConstructionSet]:
    """The sets with this one, if it is of the three that need no `set` statement."""
    if name in sets or name not in (WORD_CLASSES, CORRECTIONS, OVERRIDES):
        return sets
    names = [*(sets | {SEARCHED: None})]
    places = {
        WORD_CLASSES: int(UNITS in sets),
        CORRECTIONS: names.index(SEARCHED) + 1,
        OVERRIDES: len(names),
    }
    names.insert(places[name], name)
    return {each: sets.get(each, ConstructionSet()) for each in names}


def placed(construction: Construction) -> Construction:
    """One that gives a word class goes before the clause constructions, which depend on it."""
    given = [f.value for f in construction.parts.contributing if f.path[-1] == WORD_CLASS]
    for value in given:
        one_of(write_value(value), OPEN_CLASSES, "word class")
    return replace(construction, set=WORD_CLASSES) if given else construction


class Sets:
    """One file's place among the sets of a draft."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.current = draft, CORRECTIONS

    def open(self, tokens: list[str]) -> None:
        """`set NAME [once] [formulation|documents] [before=SET|after=SET]` takes what follows."""
        if not tokens:
            raise Mistake(
                "expected: set NAME [once] [formulation|documents] [before=SET|after=SET]"
            )
        name, sets = unquote(tokens[0]).lower(), self.draft.sets
        flags = [one_of(t, ConstructionSet._fields, "flag") for t in tokens[1:] if "=" not in t]
        given = options([token for token in tokens[1:] if "=" in token], ("before", "after"))
        if len(given) > 1:
            raise Mistake("a set goes before one or after one, but not both")
        if flags or name not in sets:
            sets[name] = ConstructionSet(**dict.fromkeys(flags, True))
        for side, other in given.items():
            self._move(name, other.lower(), side == "after")
        self.current = name

    def add(self, construction: Construction) -> None:
        """Add a written construction. One that takes another's place keeps its set and counts."""
        construction, old = placed(construction), self.draft.inventory.get(construction.name)
        if old and not old.written:
            raise Mistake(f"{old.name} is the name of a {old.kind.replace('_', '-')} construction")
        if old and construction.set == CORRECTIONS:
            construction = replace(construction, set=old.set)
        if old and not construction.frequency:
            kept = {
                "frequency": old.frequency,
                "examples": old.examples,
                "sentences": old.sentences,
            }
            construction = replace(construction, **kept)  # type: ignore[arg-type]
        if construction.set == SEARCHED:
            raise Mistake(
                f"the set {SEARCHED} is searched: write frame, structure or modifier there"
            )
        given = {feature.path[-1] for feature in construction.parts.contributing} & GIVEN.keys()
        if construction.set == WORD_CLASSES and self.draft.has_dependencies:
            raise Mistake("a word's class cannot be overruled in a dependency tree")
        if given and construction.set != UNITS:
            raise Mistake(f"{min(given)} comes from the tree: only the set {UNITS} can give it")
        self.draft.sets = with_set(self.draft.sets, construction.set)
        one_of(construction.set, self.draft.sets, "set")
        self.draft.add(construction)

    def word_class(self, tokens: list[str]) -> None:
        """`class NAME WORD...` adds words, those of an `@other` class, or takes a `-word` out."""
        if not (tokens and re.fullmatch(r"@?[^\W_][\w-]*", tokens[0])):
            raise Mistake("a name and its words are due, as in: class motion go come run")
        name, classes = tokens[0].removeprefix("@").lower(), self.draft.classes
        words = set(classes.get(name, ()))
        for token in (token.lower().removesuffix(",") for token in tokens[1:]):
            if token.startswith("@"):
                words |= classes[one_of(token[1:], classes, "word class")]
            elif token.startswith("-"):
                words.remove(one_of(unquote(token[1:]), words, f"member of {name}:"))
            elif token:
                words.update(
                    [unquote(token)] if token[0] == '"' else re.split("[|,]", unquote(token))
                )
        classes[name] = frozenset(words)

    def tree_rule(self, keyword: str, tokens: list[str]) -> None:
        """`tag CLASS TAG...` or `head CLASS RULE...`, in place of any such line for that class."""
        if len(tokens) < 2 or " " in unquote(tokens[0]):
            raise Mistake("expected: tag CLASS TAG... [as=CLASS], or head CLASS RULE...")
        name, *words = [(unquote(t) if t[0] == '"' else t).lower() for t in tokens]
        TreeRules(line := {f"{keyword} {name}": tuple(words)})
        self.draft.tree |= line

    def include(self, tokens: list[str]) -> None:
        """`include english` adds the bundled grammar's written constructions to one without."""
        if [token.lower() for token in tokens] != ["english"]:
            raise Mistake("expected: include english")
        if self.draft.has_dependencies:
            raise Mistake("the bundled constructions are not for dependency trees")
        draft, english = self.draft, storage.bundled_written()
        draft.sets, draft.classes = english.sets | draft.sets, english.classes | draft.classes
        draft.tree = english.tree | draft.tree
        for name, construction in english.inventory.items():
            if name not in draft.inventory:
                draft.add(replace(construction, frequency=0, examples=()))

    def _move(self, name: str, other: str, after: bool) -> None:
        sets = self.draft.sets
        if other == SEARCHED:
            sets.setdefault(SEARCHED, ConstructionSet())
        names = [each for each in sets if each != name]
        names.insert(names.index(one_of(other, names, "set")) + after, name)
        self.draft.sets = {each: sets[each] for each in names}
