"""The head of a role: the word that says most about it, or the whole name that the word ends.

    two senior [engineers]      by [Acme Corp.]      that the dam had [burst]

The words that decide this are word classes of the grammar, such as `name-opener`. Constructions may
also give a noun the name that it is `named` by, and a name another `name-part`.
"""

from typing import NamedTuple

from cxg.fcg.inventory import Classes
from cxg.fcg.units import InitialStructure, Unit

_ENTITIES = {"name": "name", "n": "noun"}


class Heads(NamedTuple):
    """Finds the heads of one structure's roles."""

    classes: Classes
    structure: InitialStructure

    def __call__(self, role: Unit) -> tuple[int, int, str | None]:
        """The tokens at which a role's head starts and ends, and the kind of entity that it is."""
        word = self._head_word(role if role.label else self._longest_part(role))
        for name in word.features.get("named", ()):
            if type(name) is Unit and role.start <= name.start < role.end:
                word = name
        if word.lemma in (indefinite := self._words("role-indefinite")):
            pair = any(
                f"{each.word} {word.lemma}" in indefinite for each in word.values("previous")
            )
            return max(word.start - pair, role.start), word.end, "pronoun"
        if word.syn_class in self._words("role-pronoun"):
            return word.start, word.end, "pronoun"
        if word.syn_class != "name" or role.end - role.start == 1:
            return word.start, word.end, _ENTITIES.get(word.syn_class)
        start, end = self._names(word)
        for part in word.features.get("name-part", ()):
            if type(part) is Unit:
                start, end = min(start, self._name(part)[0]), max(end, part.end)
        return max(start, role.start), min(end, role.end), "name"

    def _words(self, name: str) -> frozenset[str]:
        return self.classes.get(name) or frozenset()

    def _longest_part(self, role: Unit) -> Unit:
        """Of a role that is no constituent."""
        units = self.structure.units
        inside = [u for u in units if role.start <= u.start and u.end <= role.end and u.label]
        return max(
            inside, key=lambda u: (u.end - u.start, u.slot_class == "np", u.start), default=role
        )

    def _head_word(self, phrase: Unit) -> Unit:
        """It looks past prepositions and auxiliaries."""
        while phrase.syn_class in ("pp", "whpp") and phrase.children:
            phrase = ([c for c in phrase.children if c.syn_class != "punct"] or phrase.children)[-1]
        word = phrase.head
        if not self._words("role-partitive").isdisjoint((word.lemma, word.syn_class)):
            for whole in (*phrase.children, *(word.parent or word).values("next")):
                if whole.marker in self._words("name-link") and whole.end <= phrase.end:
                    return self._head_word(whole)
        while word.syn_class == "v" and (
            rest := [unit for unit in word.values("after") if unit.syn_class == "vp"]
        ):
            word = rest[0].head
        return word

    def _names(self, word: Unit) -> tuple[int, int]:
        """A name, or all of "Smith, Jones and Brown"."""
        conjunctions = self._words("name-conjunction")
        for phrase in (word.parent, word.parent and word.parent.parent):
            parts = phrase.children if phrase and phrase.syn_class == "np" else []
            if any(part.word in conjunctions for part in parts):
                names = [p for p in parts if p.word != "," and p.word not in conjunctions]
                if all(map(self._is_name, names)):
                    return names[0].start, names[-1].end
        return self._name(word)

    def _name(self, word: Unit) -> tuple[int, int]:
        start, end = word.start, word.end
        for sister in word.values("before"):
            if self._is_name(sister):
                start = sister.start
            elif sister.word not in self._words("name-joiner"):
                break
        for sister in word.values("after"):  # "Apollo 11"
            if sister.syn_class == "cd" and sister.start == end:
                end = sister.end
        if word.word in self._words("name-opener") and word.parent:
            for after in word.parent.values("next"):
                if after.marker in self._words("name-link") and after.content.syn_class == "name":
                    end = self._name(after.content)[1]
        return start, end

    def _is_name(self, unit: Unit) -> bool:
        joiners = self._words("name-joiner")
        return unit.word not in joiners and all(
            word.syn_class == "name" or word.word in joiners or "name-part" in word.features
            for word in unit.words
        )
