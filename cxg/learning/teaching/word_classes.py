"""Changes that overrule the class that the parser gave the example's word.

An example has no tags, so a wrong class is inferred: from the classes in which the word can evoke
the roleset, from the parser's own doubt, and from roles that only a verb has, such as an object.
"""

from collections.abc import Iterator
from functools import partial

import lemminflect

from cxg.comprehension.reclassing import tag_as
from cxg.constructions.construction import lexical
from cxg.english.words import lemma
from cxg.fcg.units import Unit
from cxg.grammar.features import OPEN_CLASSES, WORD_CLASS
from cxg.learning.teaching.conditions import surroundings, value
from cxg.learning.teaching.scene import SURE, Candidate, Scene, placed
from cxg.parser.heads import second_tags

DOUBTED = -3.0  # the log-odds of the parser's second tag, against its first

_NAMES = {"v": "a verb", "n": "a noun", "adj": "an adjective"}
_PARTS_OF_SPEECH = {"v": "VERB", "n": "NOUN", "adj": "ADJ"}
_DETERMINERS = ("dt", "poss", "pos")


def class_changes(scene: Scene) -> Iterator[Candidate]:
    """For each class that the word may have instead, from the widest context down."""
    word = scene.word
    possible = _dictionary_classes(word.word)
    for other in OPEN_CLASSES:
        if other != word.syn_class and other in (possible or other) and _is_likely(scene, other):
            name, merge = f"{word.word}-as-{other}", f"?word {WORD_CLASS}={other}"
            for lines, where in _contexts(scene, other, word.syn_class in possible):
                learned = f"'{word.word}' is {_NAMES[other]}{where}"
                change = scene.written("word class", name, learned, lines, merge)
                yield Candidate(change, partial(_fits_better, scene, other))


def _is_likely(scene: Scene, other: str) -> bool:
    word = scene.word
    determined = _class_of(word, "word-before") in _DETERMINERS
    is_participle = _tag(scene, "v") in ("VBN", "VBG")
    if other == "v":
        after_be = any(before.lemma == "be" for before in word.values("word-before"))
        return bool(scene.wanted) and (is_participle or not (determined or after_be))
    if other == "n" and word.syn_class == "v" and determined and not is_participle:
        return True
    is_doubted = _is_doubted(scene, other) or word.syn_class not in _dictionary_classes(word.word)
    return is_doubted and _evokes(scene, other) and not _evokes(scene, word.syn_class)


def _fits_better(before: Scene, other: str, after: Scene) -> bool:
    if _strips_another_frame(before, after):
        return False
    if after.word.syn_class != other or other != "v":
        return after.word.syn_class == other
    old, new = before.core_functions(), after.core_functions()
    only_as_verb = _evokes(before, "v") and not _evokes(before, before.word.syn_class)
    if only_as_verb and after.word.label == "VBN":
        return len(new) >= len(old)
    words = before.window.structure.words
    lacks_verb = words[-1].label == "." and all(word.syn_class != "v" for word in words)
    has_object = any(function == "object" and unit.start > before.at for function, unit, _ in new)
    if has_object or lacks_verb or _is_doubted(before, "v"):
        return len(new) > len(old) or (only_as_verb and len(new) == len(old))
    return False


def _strips_another_frame(before: Scene, after: Scene) -> bool:
    """Whether the new tree takes all roles from a word of which the grammar was sure."""
    return any(
        frame.roles and (frame.confidence or 0) >= SURE and not placed(after.others.get(start))
        for start, frame in before.others.items()
    )


def _contexts(scene: Scene, other: str, is_ambiguous: bool) -> Iterator[tuple[list[str], str]]:
    """A word that can have both classes is overruled only where the parser erred as it did here."""
    word = scene.word
    anchor = f"?word word={value(word.word)} class={value(word.syn_class)}"
    if not is_ambiguous and other == "v" and word.syn_class in (*OPEN_CLASSES, "name"):
        base = lemma(word.word, _tag(scene, "v"))
        table = lemminflect.getAllInflections(base, "VERB") or lemminflect.getAllInflectionsOOV(
            base, "VERB"
        )
        forms = sorted({word.word, *[form for forms in table.values() for form in forms]})
        wrong = value(*dict.fromkeys([word.syn_class, "n", "adj"]))
        lines = [f"?word word={value(*forms)} class={wrong}"]
        yield [*lines, f"?word word-before.class!={value(*_DETERMINERS, 'adj')}"], ""
    beside = [
        f"{path}.class={value(found)}" if (found := _class_of(word, path)) else f"{path}!=*"
        for path in ("word-before", "word-after", "parent.parent")
    ]
    yield [anchor, f"?word {' '.join(beside)}"], " between such words as here"
    for lines, words in surroundings(word):
        yield [anchor, *lines], f" in '{words}'"


def _evokes(scene: Scene, word_class: str) -> bool:
    """Whether the grammar knows the word, in this class, to evoke the example's roleset."""
    if not scene.wanted or word_class not in OPEN_CLASSES:
        return False
    base, roleset = lemma(scene.word.word, _tag(scene, word_class)), scene.wanted.roleset
    described = scene.grammar.rolesets.get(roleset)
    names = [lexical(c, alias).name for alias, c in described.aliases] if described else []
    names += scene.grammar.network.neighbours(roleset)
    return any(n.startswith((f"{base}(", f"{base}_")) and f"({word_class})" in n for n in names)


def _is_doubted(scene: Scene, other: str) -> bool:
    structure = scene.window.structure
    wanted = scene.at - structure.root.start, _tag(scene, other)[:2]
    (seconds,) = second_tags([structure.vectors])
    return any(odds > DOUBTED and (place, tag[:2]) == wanted for place, tag, odds in seconds)


def _tag(scene: Scene, word_class: str) -> str:
    words = scene.window.structure.words
    tags, at = [word.label for word in words], words.index(scene.word)
    return tag_as(word_class, [word.word for word in words], tags, at)


def _dictionary_classes(word: str) -> list[str]:
    return [
        name for name, part in _PARTS_OF_SPEECH.items() if part in lemminflect.getAllLemmas(word)
    ]


def _class_of(word: Unit, path: str) -> str:
    units = [word]
    for name in path.split("."):
        units = [other for unit in units for other in unit.values(name)]
    return units[0].syn_class if units else ""
