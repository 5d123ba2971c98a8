"""The units of a transient structure, with the names and features under which they are drawn."""

from collections.abc import Mapping

from cxg.fcg.units import HEAD, InitialStructure, Unit, Value
from cxg.frames import Record
from cxg.sentence import Sentence

QUOTED_WORDS = 6

Features = Mapping[str, tuple[Value, ...]]


class DrawnUnits:
    """Numbered from the top down. One outside the tree, such as a near miss, joins when asked."""

    def __init__(self, structure: InitialStructure, sentence: Sentence) -> None:
        self.sentence = sentence
        self.records: list[Record] = []
        self._places: dict[Unit, int] = {}
        self._tree = dict.fromkeys(structure.root.subtree())
        for unit in self._tree:
            self.place(unit)

    def place(self, unit: Unit) -> int:
        """Where its record stands."""
        if unit not in self._places:
            self._places[unit] = len(self.records)
            self.records.append(
                {
                    "name": self.name(unit),
                    "label": unit.label,
                    "start": unit.start,
                    "end": unit.end,
                    "parent": self._places.get(unit.parent) if unit.parent else None,
                    "near_miss": unit not in self._tree,
                    "features": self._built_in(unit),
                }
            )
        return self._places[unit]

    def name(self, value: Value) -> str:
        """Such as `np-0-2` for a phrase, `gave-2` for a word, or a term over those."""
        if isinstance(value, tuple):
            return f"{value[0]}({', '.join(map(self.name, value[1:]))})"
        if not isinstance(value, Unit):
            return str(value)
        if value.children or not value.label:
            return f"{value.syn_class or 'unit'}-{value.start}-{value.end}"
        return f"{self.sentence.tokens[value.start].lower()}-{value.start}"

    def spelled(self, features: Features) -> dict[str, list[str]]:
        """Merged features, with each value by its name."""
        return {name: list(map(self.name, values)) for name, values in features.items() if values}

    def _built_in(self, unit: Unit) -> dict[str, str]:
        words = self.sentence.tokens[unit.start : unit.end]
        if unit.head.slot_class == HEAD:  # a phrase that may have gaps
            words = tuple([self.sentence.tokens[at] for at in sorted(w.start for w in unit.words)])
        words = words if len(words) <= QUOTED_WORDS else (*words[:2], "…", *words[-2:])
        features = {
            "string": f'"{" ".join(words)}"',
            "syn-class": unit.syn_class
            and "{" + (unit.slot_class if unit.children else unit.syn_class) + "}",
            "lemma": unit.lemma and f'"{unit.lemma}"',
            "marker": unit.marker and f'"{unit.marker}"',
            "parent": unit.parent and self.name(unit.parent),
        }
        return {name: value for name, value in features.items() if value}
