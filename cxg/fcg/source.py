"""Writing the Python function that follows features from a unit, for `cxg.fcg.compiled`."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import Any

from cxg.fcg.match import MOST_TRIES, Explosion, follow
from cxg.fcg.merge import distinct, term, without
from cxg.fcg.plain import exploded
from cxg.fcg.units import BUILT_IN, Unit

UNIT = "unit"  # the one on which the constructions are being tried
ALWAYS_THERE = ("self", "head", "content", "class", "slot-class", "tag")

# Quicker ways to what `BUILT_IN` gives, for the features that have at most one value.
_SINGLE = {
    "self": "{}",
    "head": "{}.head",
    "content": "{}.content",
    "parent": "{}.parent",
    "particle": "{}.particle",
    "class": "{}.syn_class",
    "slot-class": "{}.slot_class",
    "tag": "{}.label.lower()",
    "word": "{}.word",
    "lemma": "{}.lemma",
    "marker": "{}.marker",
    "headword": "{}.content.lemma",
    "string": "{}.string",
    "first": "({0}.children[0] if {0}.children else None)",
    "last": "({0}.children[-1] if {0}.children else None)",
}
_STRINGS = {"class", "slot-class", "tag", "word", "lemma", "marker", "headword", "string"}
_SHARED = ("before", "after")  # much asked for, so those of `UNIT` are found once


class Source:
    """A function's lines. A method may open blocks, which stay open until their `block` ends."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._depth, self._loops, self._count = 3, 0, 0
        self._plainly = ""
        self._constants: dict[Hashable, str] = {}
        self._namespace: dict[str, Any] = {}
        for each in (Unit, Explosion, exploded, follow, distinct, term, without):
            self._namespace[each.__name__] = each
        self._units = {UNIT}  # the expressions that are known to give a unit

    def function(self) -> Any:
        """The function that the lines make up."""
        lines = ["def function(units):", " tries = 0", " try:", f"  for {UNIT} in units:"]
        lines += [*self._lines, "  yield from ()", " except Explosion as cause:"]
        lines.append("  raise exploded(merging, cause) from None")
        exec(_code("\n".join(lines)), self._namespace)
        return self._namespace["function"]

    def start_on_unit(self) -> None:
        """Add the lines that all later ones rely on."""
        self.line(f"features = {UNIT}.features; {' = '.join(_SHARED)} = None")

    def start_on_construction(self, matches: Callable[[Unit], Any]) -> str:
        """Give the name of its plain matcher, which judges whether long loops are an explosion."""
        self._plainly = self.constant(matches)
        return self._plainly

    def features(self, unit: str) -> str:
        """An expression for a unit's features."""
        return "features" if unit == UNIT else f"{unit}.features"

    def line(self, text: str) -> None:
        """Add a line."""
        self._lines.append(" " * self._depth + text)

    def open(self, head: str) -> None:
        """Add an `if` or a `for`, and go on inside it."""
        self.line(f"{head}:")
        self._depth += 1
        self._loops += head.startswith("for")
        if head.startswith("for") and self._loops > 2 and "found" not in head:
            self.line(f"if (tries := tries + 1) > {MOST_TRIES}: tries = 0; {self._plainly}({UNIT})")

    @contextmanager
    def block(self) -> Iterator[None]:
        """Close all that is opened meanwhile, and forget what was found out there."""
        before = self._depth, self._loops, set(self._units)
        yield
        self._depth, self._loops, self._units = before

    def variable(self) -> str:
        """A new name."""
        self._count += 1
        return f"v{self._count}"

    def assign(self, expression: str) -> str:
        """A new name for an expression's value."""
        self.line(f"{(name := self.variable())} = {expression}")
        return name

    def constant(self, value: Any) -> str:
        """The name under which the function finds a value."""
        key = value if isinstance(value, str | tuple | frozenset) else id(value)
        name = self._constants.setdefault(key, f"k{len(self._constants)}")
        self._namespace.setdefault(name, value)
        return name

    def unit(self, value: str) -> str:
        """Go on only if a value is a unit."""
        if value not in self._units:
            self.open(f"if type({value}) is Unit")
            self._units.add(value)
        return value

    def each(self, value: str, path: Sequence[str]) -> str:
        """Go on for each value at the end of a path."""
        for feature in path:
            owner = self.unit(value)
            if feature in ALWAYS_THERE:
                value = _SINGLE[feature].format(owner)
            elif feature in _SINGLE:
                self.open(f"if {(value := self.variable())} := {_SINGLE[feature].format(owner)}")
            else:
                self.open(f"for {(value := self.variable())} in {self._values(owner, feature)}")
            if feature in BUILT_IN and feature not in _STRINGS:
                self._units.add(value)
        return value

    def among(self, value: str, path: Sequence[str], allowed: frozenset[str] | None) -> None:
        """Go on where a path leads to one of these values or, for None, to any."""
        owner, feature = self.unit(self.each(value, path[:-1])), path[-1]
        if allowed is None:
            there = "True" if feature in ALWAYS_THERE else self._values(owner, feature)
            if feature not in BUILT_IN:
                there = f"{self.constant(feature)} in {self.features(owner)}"
            self.open(f"if {there}")
        elif feature in _SINGLE:
            allowed = allowed if feature in ALWAYS_THERE else allowed - {""}
            self.open(f"if {self._values(owner, feature)} in {self.constant(allowed)}")
        elif len(allowed) == 1:
            self.open(f"if {self.constant(min(allowed))} in {self._values(owner, feature)}")
        else:
            self.open(f"if not {self.constant(allowed)}.isdisjoint({self._values(owner, feature)})")

    def leads_to(self, value: str, path: Sequence[str], other: str) -> None:
        """Go on where a path leads to this value."""
        if path[-1] in _SINGLE:
            self.open(f"if {self.each(value, path)} == {other}")
        else:
            owner = self.unit(self.each(value, path[:-1]))
            self.open(f"if {other} in {self._values(owner, path[-1])}")

    def whether(self, test: Callable[[], None], wanted: bool) -> None:
        """Go on once if the blocks that `test` opens are ever entered, or else if never."""
        start, depth, loops = len(self._lines), self._depth, self._loops
        with self.block():
            test()
            heads = [line.strip().removesuffix(":") for line in self._lines[start:]]
            self.line("met = True; break" if self._loops > loops else "met = True")
        if all(head.startswith("if ") for head in heads):
            del self._lines[start:]
            met = " and ".join(f"({head.removeprefix('if ')})" for head in heads)
        else:
            self._lines.insert(start, " " * depth + "met = False")
            met = "met"
        self.open(f"if {met}" if wanted else f"if not ({met})")

    def all(self, value: str, path: Sequence[str]) -> str:
        """An expression for the tuple of the values at the end of a path."""
        if not path:
            return f"({value},)"
        if len(path) == 1 and path[0] not in BUILT_IN:
            values = self._values(value, path[0])
            return (
                values if value in self._units else f"({values} if type({value}) is Unit else ())"
            )
        return f"tuple(follow({value}, {self.constant(tuple(path))}))"

    def _values(self, owner: str, feature: str) -> str:
        if feature in _SINGLE:
            return _SINGLE[feature].format(owner)
        if feature not in BUILT_IN:
            return f"{self.features(owner)}.get({self.constant(feature)}, ())"
        if feature == "child":
            return f"{owner}.children"
        call = f"{self.constant(BUILT_IN[feature])}({owner})"
        if owner == UNIT and feature in _SHARED:
            return f"({feature} or ({feature} := {call}))"
        return call


@lru_cache(maxsize=256)  # a patched grammar has mostly the same functions as its base
def _code(text: str) -> CodeType:
    return compile(text, "<constructions>", "exec")
