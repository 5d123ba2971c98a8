"""Changes for a predicate with further words of its own, such as "threw in the towel".

A form over functions also finds "the beans were spilled". But the parser may give "throws in the
towel" another tree than "threw in the towel", so a second construction asks for the words in a row.
"""

from cxg.fcg.units import Unit
from cxg.frames import CORE
from cxg.grammar.features import OPEN_CLASSES
from cxg.learning.teaching.conditions import any_form, the_word, value
from cxg.learning.teaching.forms import fixed_leaves, frame_statement
from cxg.learning.teaching.scene import Change, Scene, placed


class Idiom:
    """The words of an example's predicate. With none `fixed`, it is a word and its particle."""

    def __init__(self, scene: Scene) -> None:
        assert scene.wanted
        word, predicate = scene.word, scene.example.predicate
        self.scene, self._roleset = scene, scene.wanted.roleset
        parts = [(predicate.start + 1, predicate.end)]
        parts += [(start, end) for label, start, end in placed(scene.wanted) if label == "C-V"]
        self._tokens = {token for start, end in parts for token in range(start, end)}
        particle = word.particle if word.particle and word.particle.start in self._tokens else None
        self.particle = particle.lemma if particle else ""
        self.fixed = self._tokens - {particle.start if particle else -1}
        tokens = scene.example.sentence.tokens
        said = [word.lemma, *[tokens[token].lower() for token in sorted(self._tokens)]]
        self.evokes = f"'{' '.join(said)}' evokes {self._roleset}"
        self._name = f"{self._roleset}:{'-'.join(said)}"

    def by_functions(self) -> Change | None:
        """A `frame` line, if the fixed words are whole phrases."""
        if not (leaves := fixed_leaves(self.scene.word, self.fixed)):
            return None
        return Change("idiom", frame_statement(self.scene, self.particle, {}, leaves), self.evokes)

    def in_any_tree(self) -> Change | None:
        """What a `frame` line needs beside it, unless its words are plainly the verb's object."""
        objects = [u for u in self.scene.word.values("object") if u.words[0].syn_class == "dt"]
        if any(self._tokens == set(range(unit.start, unit.end)) for unit in objects):
            return None
        return self.by_words(f"roleset!={value(self._roleset.lower())}")

    def by_words(self, *more: str) -> Change | None:
        """The words in a row, with any possessive among them, and the roles that they lead to."""
        scene, start = self.scene, self.scene.at + 1
        words = [scene.window.structure.word_at(at) for at in range(start, max(self._tokens) + 1)]
        labels = {(a, b): label.lower() for label, a, b in placed(scene.wanted) if label in CORE}
        lines, last = [" ".join([the_word(scene.word), *more])], "?word"
        merges, silenced = [f"roleset:={value(self._roleset.lower())}"], list[str]()
        is_owned = False
        for word in words:
            if not word or (word.start not in self._tokens and word.syn_class != "poss"):
                return None
            variable, is_owned = f"?part-{word.start - scene.at}", is_owned or _is_owner(word)
            named = any_form(word) if is_owned else f"word={value(word.word)}"
            named = "class=poss" if _is_owner(word) else named
            lines.append(f"{last} word-after={variable} {variable} {named}")
            if word.start in self._tokens:
                merges.append(f"v+={variable}")
                silenced += [f"{variable} roleset-=*"] * (word.syn_class in OPEN_CLASSES)
            elif label := labels.get((word.start, word.end)):
                merges.append(f"{label}:={variable}")
            last = variable
        if not (words and (final := words[-1])):
            return None
        if final.syn_class == "n" and final.parent and final.parent.end == final.end:
            lines[-1] += f" parent.last={last}"  # not "the towel rack"
        for unit in final.values("next") if final.syn_class in ("in", "to") else ():
            merges += [f"{label}:={last}.next" for label in [labels.get(_span(unit))] if label]
        for function, _, label in scene.core_functions():
            if function == "subject":
                label = label.lower()
                merges.append(f"{label}:=?word.subject r-{label}:=?word.subject.pronoun")
        learned = f"{self.evokes} wherever these words stand in a row"
        merged = " ".join(["?word", *merges, *silenced])
        return scene.written("idiom", self._name, learned, lines, merged)

    def beside(self, conditions: list[str], where: str) -> Change:
        """The predicate's own words, under further conditions."""
        scene, predicate = self.scene, self.scene.example.predicate
        lines, last = [the_word(scene.word)], "?word"
        merges = f"roleset:={value(self._roleset.lower())}"
        for place in range(predicate.start + 1, predicate.end):
            unit, variable = scene.window.structure.word_at(place), f"?part-{place - scene.at}"
            named = value(unit.word if unit else "")
            lines.append(f"{last} word-after={variable} {variable} word={named}")
            merges, last = f"{merges} v+={variable}", variable
        if scene.found and scene.found.predicate.end > predicate.end:
            merges = f"roleset-=* {merges}"
        kind, learned = "idiom" if len(lines) > 1 else "sense", self.evokes + where
        return scene.written(kind, self._name, learned, lines + conditions, f"?word {merges}")


def _is_owner(word: Unit) -> bool:
    return word.syn_class == "poss"


def _span(unit: Unit) -> tuple[int, int]:
    return unit.start, unit.end
