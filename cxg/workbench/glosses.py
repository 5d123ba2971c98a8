"""The reasons for a score in plain words: features, the parts of a score, and heuristics."""

import re
from collections.abc import Callable, Iterable

from cxg.frames import Record
from cxg.heuristics.dependencies import BAGS, RANKED
from cxg.search.units import NONE
from cxg.workbench.meanings import SHARED_ROLES

HEURISTICS = {
    "learned": "weighs features of the sentence, as fitted to the training corpora",
    "none": "only counts the units that constructions match",
    "frequency": "prefers constructions that were often seen",
    "locality": "prefers roles near the predicate",
    "network": "prefers constructions that were often seen together, on a log scale",
    "network-raw": "prefers constructions that were often seen together, by plain counts",
    "neural": "is no heuristic, but a neural network that uses no constructions",
}
_PARTS = {
    "units": "a point for applying, and one for each unit matched",
    "weight": "the weight that this construction was given",
    "learned": "the learned features",
    "frequency": "how often the construction was seen",
    "locality": "how near the role is to the predicate",
    "network": "how often it was seen with this word or sense",
    "network-raw": "how often it was seen with this word or sense",
    "the parser's role scorer": "the odds that the parser’s own network gives it",
}

# Of a phrase's class or a word's tag, in lower case.
_KINDS = {
    "np|nml|nx": "noun phrase",
    "vp": "verb phrase",
    "vp-passive": "passive verb phrase",
    "pp": "prepositional phrase",
    "adjp": "adjective phrase",
    "advp": "adverb phrase",
    "s|sinv": "clause",
    "sbar": "subordinate clause",
    "sq|sbarq": "question",
    "whnp|whpp|whadjp|whadvp": "wh-phrase",
    "wp|wdt|wrb": "wh-word",
    "top": "whole sentence",
    "frag": "fragment",
    "intj|uh": "interjection",
    "qp|cd": "number",
    "prt|rp": "particle",
    "v": "verb",
    "vb": "bare verb",
    "vbd": "past-tense verb",
    "vbz|vbp": "present-tense verb",
    "vbn": "past participle",
    "vbg": "verb in -ing",
    "md": "modal",
    "n|nn": "noun",
    "nns": "plural noun",
    "name|nnp|nnps": "name",
    "pron|prp": "pronoun",
    "poss|prp$|pos": "possessive",
    "adj|jj|jjr|jjs": "adjective",
    "adv|rb|rbr|rbs": "adverb",
    "dt|pdt": "determiner",
    "in": "preposition or subordinator",
    "to": "“to”",
    "cc": "conjunction",
    "punct|.|,|:|``|''|hyph": "punctuation",
    "proposed": "proposal",
    NONE: "nothing",
}
_FUNCTIONS = {"PAG": "agent", "PPT": "patient", "VSP": "special to the verb"} | {
    label.removeprefix("ARGM-"): meaning for label, meaning in SHARED_ROLES.items()
}
_KIND = {code: words for codes, words in _KINDS.items() for code in codes.split("|")}


def _kind(code: str) -> str:
    return _KIND.get(code.lower(), code)


def _row(codes: str) -> str:
    return " + ".join("itself" if code == "_" else _kind(code) for code in codes.split())


def _each(codes: str) -> str:
    return " ".join(code if code == "in" else _kind(code) for code in codes.split())


def _word(word: str) -> str:
    return "missing" if word == NONE else f"“{word}”"


def _marker(value: str) -> str:
    """A phrase without a preposition has its class here."""
    is_class = value in _KIND and value not in ("in", "to")
    return f"no preposition ({_kind(value)})" if is_class else f"“{value}”"


def _functions(tags: str) -> str:
    """As in `PAG`, or `0:PAG 1:PPT` for several roles."""
    pairs = (each.rpartition(":") for each in tags.split())
    return ", ".join(f"ARG{n} " * bool(n) + _FUNCTIONS.get(tag, tag) for n, _, tag in pairs)


def _path(path: str) -> str:
    up, side, down = re.split("([↙↘])", path)
    ups, downs = (", ".join(map(_kind, re.split("[↑↓]", each))) for each in (up, down))
    return f"up ({ups}), then down to the {'left' if side == '↙' else 'right'} ({downs})"


# For each way to read a value, the attributes that have such values, each with its sentence.
_SENTENCES: dict[Callable[[str], str], dict[str, str]] = {
    _word: {
        "lemma": "the predicate is {}",
        "predicate word": "the predicate is spelt {}",
        "ending": "the predicate’s lemma ends in {}",
        "particle": "the predicate’s particle is {}",
        "governor": "the word that governs the predicate is {}",
        "subject": "the nearest subject is {}",
        "object": "the head of the last noun phrase after the predicate is {}",
        "next head": "the head of the phrase after the predicate is {}",
        "first preposition": "the first preposition after the predicate is {}",
        "second preposition": "the second preposition after the predicate is {}",
        "prepositional object": "the first preposition’s object is {}",
        "previous word": "the word before the predicate is {}",
        "next word": "the word after the predicate is {}",
        "second next word": "the second word after the predicate is {}",
        "deep subject": "the subject, as in an active clause, is {}",
        "deep object": "the object, as in an active clause, is {}",
        "head": "the phrase’s head is {}",
        "inner head": "the phrase’s main word is {}",
        "inner ending": "the phrase’s main word ends in {}",
        "first word": "the phrase’s first word is {}",
        "last word": "the phrase’s last word is {}",
        "word before": "the word before the phrase is {}",
        "word after": "the word after the phrase is {}",
        "controller": "the word that controls the predicate is {}",
        "wording": "the words around the predicate are {}",
        # Of dependency trees.
        "predicate relation": "the predicate’s relation is {}",
        "predicate marker": "the predicate is marked by {}",
        "predicate morphology": "the predicate’s morphology is {}",
        "beginning": "the predicate’s lemma starts with {}",
        "governor tag": "the tag of the predicate’s governor is {}",
        "dependents": "the relations of the predicate’s dependents are {}",
        "main dependents": "the predicate’s main relations are {}",
        "bare before": "the one-word dependents before the predicate are {}",
        "bare after": "the one-word dependents after the predicate are {}",
        **{
            f"dependent {n}": "a dependent’s relation and word are {}" for n in range(1, RANKED + 1)
        },
        **{f"marker {n}": "a dependent’s relation and marker are {}" for n in range(1, RANKED + 1)},
        **{f"marked {n}": "some dependents’ markers are {}" for n in range(1, BAGS + 1)},
        **{f"words {n}": "some dependents’ words are {}" for n in range(1, BAGS + 1)},
        "relation": "the phrase’s relation is {}",
        "case": "the phrase’s case is {}",
        "morphology": "the phrase’s morphology is {}",
        "head word": "the phrase’s head is spelt {}",
        "long ending": "the lemma of the phrase’s main word ends in {}",
        "inner beginning": "the phrase’s main word starts with {}",
        "first bare": "the phrase’s first one-word dependent is {}",
        "bare words": "the one-word dependents after the phrase’s head are {}",
        "host": "the word that the phrase depends on is {}",
        "host marker": "what the phrase depends on is marked by {}",
        "turn voice": "where the path turns, the voice is {}",
        **{f"ARG{n} description": f"the sense describes ARG{n} as {{}}" for n in range(4)},
    },
    _row: {
        "predicate tag": "the predicate is tagged {}",
        "likelier class": "the parser would rather tag the word {}",
        "sisters": "the predicate stands in the row: {}",
        "complements": "after the predicate comes: {}",
        "object tag": "the head of the last noun phrase after the predicate is tagged {}",
        "next phrase": "the phrase after the predicate is: {}",
        "previous tag": "the word before the predicate is tagged {}",
        "next tag": "the word after the predicate is tagged {}",
        "class": "the phrase’s class is {}",
        "children": "the phrase consists of: {}",
        "head tag": "the phrase’s head is tagged {}",
        "inner tag": "the phrase’s main word is tagged {}",
        "first tag": "the phrase’s first word is tagged {}",
        "left sister": "to the left of the phrase stands: {}",
        "right sister": "to the right of the phrase stands: {}",
        "turn": "where the path turns, the predicate’s branch stands in the row: {}",
    },
    _each: {
        "parent": "the predicate’s place is: {}",
        "voice": "the predicate is: {}",
        "way up": "on its way up, the path passes: {}",
    },
    _functions: {
        "role functions": "the sense’s roles are {}",
        **{f"ARG{n} function": f"the sense’s ARG{n} is: {{}}" for n in range(5)},
    },
    _marker: {"marker": "the phrase is marked by {}"},
    _path: {
        "path": "the path from the predicate goes {}",
        "short path": "the path from the predicate, in short, goes {}",
    },
    str: {
        "roleset": "the sense is {}",
        "sense number": "the sense has the number {}",
        "defined roles": "the sense defines {}",
        "lexical": "the word is {}",
        "times seen": "the word was seen in this sense {} times",
        "standing": "for this word, the sense is: {}",
        "corpus": "the corpus is a {}",
        "functions": "the clause has: {}",
        "function": "the phrase’s function in the clause is: {}",
        "object evokes": "the object’s noun evoked a frame {} times in training",
        "head evokes": "the phrase’s head evoked a frame {} times in training",
        "described words": "the sense’s definition shares {} words with the sentence",
        "described preposition": "what the frame file describes with the first preposition: {}",
        "described marker": "what the frame file describes with the phrase’s preposition: {}",
        "near miss": "the parser only nearly chose the phrase",
        "length": "the phrase’s length in words is {}",
        "distance": "the phrase is {} words from the predicate",
        "rank": "the phrase is number {} of its class among its sisters",
        "relations": "the path from the predicate passes the relations {}",
        "side": "the phrase is to the {} of the predicate",
        "closer subject": "the path passes {} subjects that are nearer",
        "role scorer": "the parser’s own network says: {}",
    },
}
ATTRIBUTES = {name: (said, read) for read, own in _SENTENCES.items() for name, said in own.items()}
_CONDITION = re.compile(r"(?:^|, )(\w[\w ]*) = ")


def plain(feature: str) -> str:
    """A feature or another part of a score. One that is in words already stays as it is.

    >>> plain("voice = active, sisters = _ np")
    'the predicate is: active; the predicate stands in the row: itself + noun phrase'
    """
    if part := _PARTS.get(re.sub(r"^the (\S+) heuristic$", r"\1", feature)):
        return part
    worded, *conditions = _CONDITION.split(feature)
    return worded or "; ".join(map(_condition, conditions[::2], conditions[1::2]))


def _condition(attribute: str, value: str) -> str:
    sentence, read = ATTRIBUTES.get(attribute, (f"the {attribute} is {{}}", _word))
    return sentence.format(read(value))


def glossed(features: Iterable[Record]) -> list[Record]:
    """A trace's features, each with its words as `said`."""
    return [each | {"said": plain(each["feature"])} for each in features]


def heuristic_meanings(names: Iterable[str]) -> dict[str, str]:
    """What each does, and the neural backend, which the page offers beside them."""
    own = "is the one that --heuristic gave"
    return {name: HEURISTICS.get(name.lower(), own) for name in [*names, "neural"]}
