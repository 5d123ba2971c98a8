"""Finding out that a construction can never match, from what the others could ever give it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from cxg.constructions.construction import Construction, Kind, word_classes
from cxg.constructions.forms import PROPOSED
from cxg.constructions.spelling import form_conditions, role_paths
from cxg.corpus.labels import is_propbank_label
from cxg.english.words import lemma
from cxg.fcg.dependencies import MORPH, RELATION
from cxg.fcg.inventory import SEARCHED
from cxg.fcg.match import members
from cxg.fcg.notation import write_feature
from cxg.fcg.parts import ANY, Choice, Feature, Operator, Path
from cxg.fcg.tokens import suggestion
from cxg.fcg.units import BUILT_IN, HEAD
from cxg.grammar.features import FRAME_FEATURES, FUNCTIONS, MAY_BE, UNITS, is_role
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.notation import CLASSES

TAGS = (
    *("vb", "vbd", "vbg", "vbn", "vbp", "vbz", "jj", "jjr", "jjs", "rb", "rbr", "rbs", "nn", "nns"),
    *("nnp", "nnps", "prp", "prp$", ",", ".", ":", "``", "''", "-lrb-", "-rrb-", "hyph", "nfp"),
)
_WORDED = ("class", "slot-class", "tag", "word", "lemma", "string", "marker", "headword")
_UNIT = ""  # stands, among a feature's possible values, for a unit or for any other unknown


class Prospects:
    """The features that each set of a grammar can find, and their possible values."""

    def __init__(self, grammar: Grammar, is_patch: bool) -> None:
        self.grammar = grammar
        # A whole text may hold constructions for words and senses that its small corpus lacked.
        self._lexicon = list(grammar.inventory.values()) if is_patch else []
        self._places = {name: place for place, name in enumerate(grammar.sets)}
        self._places.setdefault(SEARCHED, len(self._places))
        self._first: dict[str, str] = {}  # the earliest set that gives each feature
        self._values: defaultdict[str, set[str]] = defaultdict(set)
        backwards = {name for name, each in grammar.sets.items() if each.formulation}
        for c in (c for c in grammar.inventory.values() if c.written and c.set not in backwards):
            for _, path, _, value in c.parts.contributing:
                self._first.setdefault(path[-1], c.set)
                self._values[path[-1]].update(value.words if isinstance(value, Choice) else [_UNIT])

    def why_never(self, construction: Construction) -> str | None:
        """The cause for which a construction can never match, if one can be seen."""
        if construction.kind is Kind.CONSTELLATION:
            return None
        if unknown := word_classes(construction) - self.grammar.classes.keys():
            name = min(unknown)
            cure = suggestion(name, self.grammar.classes) or f": define it as in: class {name} a b"
            return f"there is no word class @{name}{cure}"
        if self.grammar.sets.get(construction.set, (False, False))[1]:
            return None  # formulation starts from features that a frame gives it
        return next(self._causes(construction), None)

    def slips(self, construction: Construction) -> Iterator[str]:
        """What is allowed after `=>`, but is far more likely to be a typing mistake."""
        parts = construction.parts
        for unit, (*_, name), operator, value in parts.contributing if construction.written else ():
            words = value.words if isinstance(value, Choice) else ()
            if unit in parts.made and (name == "roleset" or is_role(name)):
                yield f"{unit} was not matched, so {name} goes to a new unit and not to a word"
            elif is_role(name) and self.grammar.trees.are_dependencies:
                if name not in (labels := self.grammar.labels) and self._lexicon:
                    yield f"{name} is no role of the grammar{suggestion(name, labels)}"
            elif is_role(name) and not is_propbank_label(name.upper()):
                yield f"{name.upper()} is no label of PropBank"
            elif is_role(name) and words:
                yield f"a role is a unit such as ?x, so {words[0]} gives none"
            elif name == "roleset" and operator is Operator.IS:
                yield "roleset= fails on a word that has a frame: roleset:= replaces it"
            elif operator is Operator.REPLACE and (meant := suggestion(name, FRAME_FEATURES)):
                yield from [] if name in FRAME_FEATURES else [f"{name} is a new feature{meant}"]

    def _causes(self, c: Construction) -> Iterator[str]:
        conditions = c.parts.conditional if c.written else form_conditions(c)
        values = [feature.value for feature in (*conditions, *c.parts.contributing)]
        paths = [value.features for value in values if isinstance(value, Path) and c.written]
        paths += [] if c.written else [path.features[:1] for _, path in role_paths(c)]
        for path in [*[condition.path for condition in conditions], *paths]:
            for place, name in enumerate(path, 1):
                yield from self._unavailable(name, c.set)
                if name in _WORDED and place < len(path):
                    yield f"{name} is a word, and has no feature {path[place]}"
        narrowed: dict[tuple[str, tuple[str, ...]], frozenset[str]] = {}
        for condition in conditions:
            unit, path, operator, value = condition
            if path == ("lemma",) and self._is_word_of_its_class(condition, conditions):
                continue
            if isinstance(value, Choice) and value != ANY and operator is not Operator.LINKED:
                yield from filter(None, (self._impossible(word, condition) for word in value.words))
                allowed = members(value, self.grammar.classes)
                if operator is Operator.IS and len(path) == 1 and path[0] in _WORDED:
                    narrowed[unit, path] = narrowed.get((unit, path), allowed) & allowed
                    if not narrowed[unit, path]:
                        yield f"no {path[0]} meets all the conditions on {unit}"
            opposites = [(unit, path, Operator.IS_NOT, value), (unit, path, Operator.IS_NOT, ANY)]
            if operator is Operator.IS and any(opposite in conditions for opposite in opposites):
                yield f"{unit} must both have and lack {write_feature(condition)}"

    def _is_word_of_its_class(self, condition: Feature, conditions: Collection[Feature]) -> bool:
        """Whether a lemma can be one in the class that is asked for, as "sequined" for adj."""
        unit, _, _, value = condition
        words = value.words if isinstance(value, Choice) else ()
        return len(words) == 1 and any(
            (unit, ("class",), Operator.IS, Choice((name,))) in conditions
            and lemma(words[0], tag) == words[0] == words[0].replace(" ", "")
            for name, tag in (("adj", "JJ"), ("n", "NNS"), ("v", "VBD"))
        )

    def _unavailable(self, name: str, in_set: str) -> Iterator[str]:
        sources = [self._first[name]] if name in self._first else []
        sources += [SEARCHED] if name in FRAME_FEATURES or is_role(name) else []
        place = self._places[in_set]
        if name in (*BUILT_IN, MAY_BE, PROPOSED, "hidden-particle"):
            return
        if name in (RELATION, MORPH) and self.grammar.trees.are_dependencies:
            return
        if any(self._places[s] < place + (s != SEARCHED) for s in sources):
            return
        if sources:
            yield (
                f"{name} is given only by the set {sources[0]}, which does not come before it:"
                f" put the line `set mine after={sources[0]}` above this construction"
            )
        elif (
            self.grammar.trees.are_dependencies
            or {*self._first.values()} - {UNITS}
            or name
            not in (
                "subject",
                "object",
                "indirect-object",
                "oblique",
            )
        ):
            known = [*BUILT_IN, *FRAME_FEATURES, *self._first]
            yield f"no construction gives a feature {name}{suggestion(name, known)}"
        else:
            yield f"this grammar has no clause constructions to give {name}: add `include english`"

    def _impossible(self, word: str, condition: Feature) -> str | None:
        name = condition.path[-1]
        if (name in BUILT_IN and name not in _WORDED) or name in FUNCTIONS or is_role(name):
            return f"{name} is a unit: ask for one of its features, as in {name}.lemma={word}"
        if name == "constellation" and "@" not in word:
            return f"a constellation is a learned one: for a named one, write construction={word}"
        is_english = self.grammar.trees.are_english_phrases
        if is_english and name in ("word", "lemma", "headword", "marker") and " " in word:
            return f'a {name} is one word: write string="{word}"'
        if (
            is_english
            and name in ("lemma", "headword")
            and self._lemmas
            and word not in self._lemmas
        ):
            bases = [base for tag in ("VBD", "NNS") if (base := lemma(word, tag)) != word]
            if known := [base for base in bases if base in self._lemmas or word.endswith("s")]:
                return f"{word} is inflected, and its lemma is {known[0]}: or write word={word}"
        if (possible := self._possible(name)) is not None and word not in possible:
            return f"{name} is never {word}{suggestion(word, possible)}"
        return None

    def _possible(self, name: str) -> Collection[str] | None:
        trees = self.grammar.trees
        if trees.are_dependencies and name in ("class", "slot-class", "tag", RELATION):
            return (*trees.scheme.relations, *trees.scheme.tags, HEAD, "top")
        if name in ("class", "slot-class", "tag"):
            return (*CLASSES, *TAGS) if name == "tag" else CLASSES
        if name == "roleset":
            return self._rolesets or None
        if name in self._values and _UNIT not in self._values[name]:
            return self._values[name]
        return None

    @cached_property
    def _lemmas(self) -> set[str]:
        words = [c for c in self._lexicon if c.kind is Kind.LEXICAL]
        return {c.name.partition("(")[0] for c in words if len(c.form.units) == 1}

    @cached_property
    def _rolesets(self) -> set[str]:
        senses = {c.roleset.lower() for c in self._lexicon if c.roleset}
        return senses and senses | self._values["roleset"]
