"""Changes that make a word evoke the example's roleset, or no frame, from the widest down.

A word that the grammar lacks is learned whole. One that it knows keeps its senses, and gets the
new one beside the head word that tells it apart: "grill the suspect", but not "grill the fish".
If learning met that very pair in the old sense, one example holds only among the same words.
Once enough examples agree, one weight takes the place of all their lines.
"""

import re
from collections.abc import Iterator, Sequence

from cxg.constructions.construction import Construction
from cxg.constructions.forms import Alternatives, Words
from cxg.fcg.tokens import quote
from cxg.fcg.units import HEAD, Unit
from cxg.grammar.features import OPEN_CLASSES
from cxg.grammar.text.entries import HAND_WRITTEN_WEIGHT
from cxg.learning.teaching import conditions
from cxg.learning.teaching.conditions import described, headwords, the_head, the_word, value
from cxg.learning.teaching.forms import frame_statement
from cxg.learning.teaching.idioms import Idiom
from cxg.learning.teaching.scene import (
    FUNCTIONS,
    RARE,
    SURE,
    UNTELLING,
    Candidate,
    Change,
    Scene,
    placed,
)

NEAR_MISS = 3.0  # the most that a weight makes up, for a frame that lost to having none
ROOM = 2.0  # beyond the margin, so that a weight still decides in another tense

_OF_NOUNS = ("subject", "oblique", "complement")

Context = tuple[list[str], str]  # conditions, and the same in words
Offer = tuple[Change, int]  # with how often learning saw what it would overrule


def sense_changes(scene: Scene, agreeing: Sequence[Scene]) -> Iterator[Candidate]:
    """Each with its test. `agreeing` are earlier examples that say the same of the word."""
    word = re.escape(scene.word.lemma)
    if scene.wanted:
        offers = _evoking(scene, scene.wanted.roleset, agreeing)
        topic = rf"{re.escape(scene.wanted.roleset)}(:{word}(-\d+)?)?"
    else:
        offers, topic = _silencing(scene, agreeing), rf"none:{word}(-\d+)?|{word}\(\w+\)"
    for change, against in offers:
        works = _wins_clearly if change.kind == "link" else lambda after: after.has_sense
        yield Candidate(change, works, against, topic)


def _wins_clearly(scene: Scene) -> bool:
    return scene.has_sense and scene.found is not None and (scene.found.confidence or 0) >= SURE


def _evoking(scene: Scene, roleset: str, agreeing: Sequence[Scene]) -> Iterator[Offer]:
    idiom = Idiom(scene)
    if idiom.fixed:
        yield from ((change, 0) for change in (idiom.by_functions(), idiom.by_words()) if change)
    else:
        yield from _word_or_sense(scene, roleset, idiom.particle, idiom.evokes, agreeing)
    # Where no function tells, words beside it do, and the frame is revised after the search.
    for (lines, where), against in _contexts(scene, not idiom.fixed and _is_usual(scene)):
        yield idiom.beside(lines, where), against


def _word_or_sense(
    scene: Scene, roleset: str, particle: str, evokes: str, agreeing: Sequence[Scene]
) -> Iterator[Offer]:
    word, openings = scene.word, _openings(scene, particle)
    has_particle_frame = bool(
        scene.found and scene.found.predicate.end > scene.example.predicate.end
    )
    is_open = word.syn_class in OPEN_CLASSES or scene.grammar.trees.are_dependencies
    if not openings and is_open and not has_particle_frame:
        yield Change("word", frame_statement(scene, particle, {}), evokes), 0

    score, lexical, leader = max(openings, key=lambda each: each[0], default=(0.0, None, None))
    seen = _rival_evidence(scene)
    own = [sense for _, _, sense in openings if sense.roleset == roleset]
    if lexical and not scene.found and leader in own and -NEAR_MISS <= score <= 0:
        yield _weight(lexical, ROOM - score, "evokes a frame more readily"), lexical.frequency
    if lexical and seen <= RARE and not own and roleset in scene.grammar.inventory:
        statement = f"link {quote(lexical.category or '')} {quote(roleset)} {seen + 1}"
        yield Change("link", statement, evokes.replace("evokes", "can evoke")), 0
    if scene.found and (sense := next((c for c in own if c.name == roleset), None)):
        gap = max(_gap(each, particle, sense) for each in [scene, *agreeing])
        if gap < HAND_WRITTEN_WEIGHT / 2:
            yield _weight(sense, gap + ROOM, "is evoked more readily"), max(seen, RARE + 1)
    outweighs = not scene.found or (bool(own) and not seen)
    for asked, where, is_safe in _telling(scene, seen <= RARE, outweighs):
        change = Change("sense", frame_statement(scene, particle, asked), f"{evokes} with {where}")
        yield change, 0 if is_safe else max(seen, RARE + 1)


def _is_usual(scene: Scene) -> bool:
    """Whether the grammar knows the sense that now wins well, and with one of these phrases."""
    phrases = [unit for name in FUNCTIONS[:-1] for unit in scene.word.features.get(name, ())]
    return _rival_evidence(scene) > RARE and any(
        scene.is_collocation(unit) for unit in phrases if unit.content.syn_class not in UNTELLING
    )


def _openings(scene: Scene, particle: str) -> list[tuple[float, Construction, Construction]]:
    """The score, lexical construction and sense of each way in which the word could be read."""
    word, search = scene.word, scene.window.search
    return [
        (search.scores[row], opening[0].construction, opening[-1].construction)
        for row in search.rows(word)
        for reading, opening in [search.openings[row]]
        if reading is word and _spelling(opening[0].construction) == (word.lemma, particle)
    ]


def _gap(scene: Scene, particle: str, sense: Construction) -> float:
    """By how much a sense loses to the word's others, if no lesson has a say."""
    learned = [each for each in _openings(scene, particle) if each[1].weight < HAND_WRITTEN_WEIGHT]
    own = [score for score, _, other in learned if other.name == sense.name]
    return max([0.0, *[score for score, _, _ in learned]]) - max(own) if own else 0.0


def _rival_evidence(scene: Scene) -> int:
    """How often learning met the word in the sense that now wins. A taught one counts as common."""
    if not (scene.found and scene.best.opening) or scene.found.guessed:
        return 0
    lexical = scene.best.opening[0].construction
    is_taught = lexical.weight >= HAND_WRITTEN_WEIGHT
    return int(HAND_WRITTEN_WEIGHT) if is_taught else scene.times_seen(lexical.category)


def _telling(
    scene: Scene, is_rare: bool, outweighs: bool
) -> Iterator[tuple[dict[Unit, Words], str, bool]]:
    """What to ask of the core roles, and whether one example allows that: shapes, then heads."""
    filled = [(function, unit) for function, unit, _ in scene.core_functions()]
    inner = [(function, unit) for function, unit in filled if function != "subject"]
    telling = [pair for pair in inner or filled if pair[1].content.syn_class not in UNTELLING]
    if not filled:
        return
    is_marked = any(function != "object" for function, _ in inner)
    shape = {unit: _marker(unit) or (("class", unit.syn_class),) for _, unit in inner or filled}
    names = [f"'{u.marker}'" if u.marker else f"any {f}" for f, u in inner or filled]
    yield shape, " and ".join(names), outweighs or (is_rare and (is_marked or not telling))
    for chosen in dict.fromkeys([tuple((telling or filled)[:1]), tuple(filled)]):
        asked = {
            unit: (
                *_marker(unit) * (function != "subject"),
                ("headword", _any_of(headwords(unit))),
            )
            for function, unit in chosen
        }
        where = " and ".join(f"the {function} {described(unit)}" for function, unit in chosen)
        yield asked, where, is_rare or any(_singles_out(scene, *pair) for pair in chosen)


def _singles_out(scene: Scene, function: str, phrase: Unit) -> bool:
    """Whether a head word can stand for a sense. "Play Hamlet" can, but "Hamlet plays" cannot."""
    is_vague = phrase.content.syn_class in (UNTELLING if function == "subject" else ("pron",))
    return not (is_vague or scene.is_collocation(phrase))


def _silencing(scene: Scene, agreeing: Sequence[Scene]) -> Iterator[Offer]:
    assert scene.found
    word, seen = scene.word, 0
    name, learned = f"none:{word.lemma}", f"'{word.lemma}' as {word.syn_class} evokes no frame"

    def silenced(lines: list[str], where: str) -> Change:
        lines = [the_word(word), *lines]
        return scene.written("sense", name, learned + where, lines, "?word roleset-=*")

    if scene.best.opening:
        lexical = scene.best.opening[0].construction
        if not scene.found.guessed and scene.best.word is word:
            seen = max(lexical.frequency, RARE + 1)
        if seen and word.syn_class != "v" and lexical.weight < HAND_WRITTEN_WEIGHT:
            score = max(each.best.score for each in [scene, *agreeing])
            change = _weight(lexical, -score - 2 * ROOM, "evokes a frame only on more evidence")
            yield change, lexical.frequency
        yield silenced([], ""), seen
    if word.syn_class == "v" and "main" in word.values("use"):  # which nearly always has a frame
        yield from ((silenced(*cue), seen) for cue in _cue(scene))
        yield from ((silenced(*clause), 0) for clause in _clause(word))
        for lines, words in conditions.surroundings(word, least=2):
            yield silenced(lines, f" in '{words}'"), 0
        return
    for (lines, where), against in _contexts(scene):
        yield silenced(["?word use!=main"] * ("use" in word.features) + lines, where), against


def _cue(scene: Scene) -> Iterator[Context]:
    """The head of the nearest role or the most telling function, if there is one."""
    word = scene.word
    # "Yesterday" goes with any sense of a verb.
    roles = [r for r in sorted(placed(scene.wanted)) if word.syn_class != "v" or "ARGM" not in r[0]]
    spans = [(start, end) for _, start, end in roles]
    spans += [(u.start, u.end) for function in FUNCTIONS for u in word.features.get(function, ())]
    if word.slot_class == HEAD:  # in a dependency tree, a role stands where its head does
        units = [scene.window.structure.covering(*span) for span in spans[::-1]]
        spans = [(unit.start, unit.end) for unit in units if unit]
    ways = [found for span in spans if (found := conditions.way(word, *span))]
    telling = [(path, unit) for path, unit in ways if unit.content.syn_class not in UNTELLING]
    for path, unit in sorted(telling, key=lambda pair: pair[0].count("."))[:1]:
        yield [f"?word {path}=?cue", f"?cue {the_head(unit)}"], f" with {described(unit)}"


def _clause(verb: Unit) -> Iterator[Context]:
    """The same clause in any tense, if it has more than a subject."""
    filled = [(name, unit) for name in FUNCTIONS[::-1] for unit in verb.values(name)]
    if any(name != "subject" for name, _ in filled):
        lines = [f"?word {name}.string={value(unit.string)}" for name, unit in filled]
        lacking = [f"{name}!=*" for name in FUNCTIONS if name not in verb.features]
        said = " and ".join(f"'{unit.string}'" for _, unit in filled)
        yield lines + [f"?word {' '.join(lacking)}"] * bool(lacking), f" with just {said}"


def _contexts(scene: Scene, is_usual: bool = False) -> Iterator[tuple[Context, int]]:
    """A telling head, a noun's verb, and then ever more words round it, with what each overrules.

    Where the word `is_usual` with what follows it, only the words before it tell the two apart.
    """
    word = scene.word
    yield from ((cue, (RARE + 1) * is_usual) for cue in _cue(scene))
    if word.syn_class == "n" and (verb := conditions.governed(word)):
        lacking = [f"{name}!=*" for name in _OF_NOUNS if name not in word.features]
        yield ([f"?word {' '.join(lacking)}"] * bool(lacking) + verb[0], f" as {verb[1]}"), 0
    for lines, words in conditions.surroundings(word, least=2 * is_usual):
        yield (lines, f" in '{words}'"), 0


def _weight(construction: Construction, change: float, how: str) -> Change:
    statement = f"weight {quote(construction.name)} {construction.weight + change:.1f}"
    return Change("weight", statement, f"{construction.name} {how}")


def _any_of(words: tuple[str, ...]) -> str:
    return Alternatives("|".join(words)) if words[1:] else words[0]


def _marker(unit: Unit) -> Words:
    return (("marker", unit.marker),) if unit.marker else ()


def _spelling(lexical: Construction) -> tuple[str, str]:
    words = dict(lexical.form.units[lexical.form.evoker].words)
    return words.get("lemma", ""), words.get("particle", "")
