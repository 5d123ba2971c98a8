"""Changes that make a word evoke the example's roleset, or no frame, from the widest down.

A word that the grammar lacks is learned whole. One that it knows keeps its senses, and gets the
new one beside the head word that tells it apart: "grill the suspect", but not "grill the fish".
"""

from collections.abc import Iterator

from cxg.constructions.construction import Construction
from cxg.constructions.forms import Alternatives, Words
from cxg.fcg.tokens import quote
from cxg.fcg.units import Unit
from cxg.grammar.features import OPEN_CLASSES
from cxg.grammar.text.entries import HAND_WRITTEN_WEIGHT
from cxg.learning.teaching import conditions
from cxg.learning.teaching.conditions import described, headwords, the_head, the_word, value
from cxg.learning.teaching.forms import fixed_leaves, frame_statement
from cxg.learning.teaching.scene import FUNCTIONS, Candidate, Change, Scene, placed

RARE = 2  # a sense that learning met no more often says little against an example
COMMON = 50  # a word with more frames than this is not reweighted for one example
NEAR_MISS = 3.0  # the most that a weight makes up, for a frame that lost to having none
ROOM = 2.0  # beyond the margin, so that a weight still decides in another tense
SURE = 0.9

_UNTELLING = ("pron", "poss", "name", "cd", "dt", "wp")  # heads that say little about a sense


def sense_changes(scene: Scene) -> Iterator[Candidate]:
    """Each with its test. A sense that must win on merit must win clearly."""
    for change in _evoking(scene, scene.wanted.roleset) if scene.wanted else _silencing(scene):
        yield change, _wins_clearly if change.kind == "link" else lambda after: after.has_sense


def _wins_clearly(scene: Scene) -> bool:
    return scene.has_sense and scene.found is not None and (scene.found.confidence or 0) >= SURE


def _evoking(scene: Scene, roleset: str) -> Iterator[Change]:
    word, predicate = scene.word, scene.example.predicate
    parts = [(predicate.start + 1, predicate.end)]
    parts += [(start, end) for label, start, end in placed(scene.wanted) if label == "C-V"]
    fixed = {token for start, end in parts for token in range(start, end)}
    particle = word.particle.lemma if word.particle and word.particle.start in fixed else ""
    said = [word.lemma, *[scene.example.sentence.tokens[token].lower() for token in sorted(fixed)]]
    evokes = f"'{' '.join(said)}' evokes {roleset}"
    if particle and word.particle:
        fixed.remove(word.particle.start)
    if not fixed:
        yield from _word_or_sense(scene, roleset, particle, evokes)
    elif leaves := fixed_leaves(word, fixed):
        yield Change("idiom", frame_statement(scene, particle, {}, leaves), evokes)

    # Where no function tells, words beside it do, and the frame is revised after the search.
    lines, merges, last = [the_word(word)], f"roleset:={value(roleset.lower())}", "?word"
    for place in range(predicate.start + 1, predicate.end):
        unit, variable = scene.window.structure.word_at(place), f"?part-{place - scene.at}"
        lines.append(
            f"{last} word-after={variable} {variable} word={value(unit.word if unit else '')}"
        )
        merges, last = f"{merges} v+={variable}", variable
    if scene.found and scene.found.predicate.end > predicate.end:
        merges = f"roleset-=* {merges}"
    kind, name = "idiom" if len(lines) > 1 else "sense", f"{roleset}:{'-'.join(said)}"
    for more, where in [*[([], "")] * (len(lines) > 1), *_contexts(scene)]:
        yield scene.written(kind, name, evokes + where, lines + more, f"?word {merges}")


def _word_or_sense(scene: Scene, roleset: str, particle: str, evokes: str) -> Iterator[Change]:
    word, search = scene.word, scene.window.search
    openings = [
        (search.scores[row], opening[0].construction, opening[-1].construction.roleset)
        for row in search.rows(word)
        for reading, opening in [search.openings[row]]
        if reading is word and _spelling(opening[0].construction) == (word.lemma, particle)
    ]
    has_particle_frame = bool(
        scene.found and scene.found.predicate.end > scene.example.predicate.end
    )
    if not openings and word.syn_class in OPEN_CLASSES and not has_particle_frame:
        yield Change("word", frame_statement(scene, particle, {}), evokes)

    score, lexical, leader = max(openings, key=lambda each: each[0], default=(0.0, None, None))
    seen = _rival_evidence(scene)
    is_rare, is_linked = seen <= RARE, any(name == roleset for _, _, name in openings)
    if lexical and not scene.found and leader == roleset and -NEAR_MISS <= score <= 0:
        yield _weight(lexical, ROOM - score, "more readily")
    if lexical and is_rare and not is_linked and roleset in scene.grammar.inventory:
        statement = f"link {quote(lexical.category or '')} {quote(roleset)} {seen + 1}"
        yield Change("link", statement, evokes.replace("evokes", "can evoke"))
    is_second = any(
        name.startswith(f"{roleset}:") and f"v({word.syn_class}:{word.lemma}" in name
        for name in scene.grammar.inventory
    )
    outweighs = is_rare and (not scene.found or is_second or (is_linked and not seen))
    for asked, where in _telling(scene, is_rare, outweighs):
        yield Change("sense", frame_statement(scene, particle, asked), f"{evokes} with {where}")


def _rival_evidence(scene: Scene) -> int:
    """How often learning met the word in the sense that now wins. A taught one counts as common."""
    if not (scene.found and scene.best.opening) or scene.found.guessed:
        return 0
    lexical = scene.best.opening[0].construction
    return COMMON if lexical.weight >= HAND_WRITTEN_WEIGHT else scene.times_seen(lexical.category)


def _telling(
    scene: Scene, is_rare: bool, outweighs: bool
) -> Iterator[tuple[dict[Unit, Words], str]]:
    """What to ask of the core roles: their shape if little speaks against it, then their heads."""
    filled = [(function, unit) for function, unit, _ in scene.core_functions()]
    inner = [(function, unit) for function, unit in filled if function != "subject"]
    telling = [pair for pair in inner or filled if pair[1].content.syn_class not in _UNTELLING]
    is_marked = any(function != "object" for function, _ in inner)
    if filled and (outweighs or (is_rare and (is_marked or not telling))):
        shape = {unit: _marker(unit) or (("class", unit.syn_class),) for _, unit in inner or filled}
        names = [f"'{u.marker}'" if u.marker else f"any {f}" for f, u in inner or filled]
        yield shape, " and ".join(names)
    for chosen in dict.fromkeys([tuple((telling or filled)[:1]), tuple(filled)]) if filled else ():
        asked = {
            unit: (
                *_marker(unit) * (function != "subject"),
                ("headword", _any_of(headwords(unit))),
            )
            for function, unit in chosen
        }
        yield asked, " and ".join(f"the {function} {described(unit)}" for function, unit in chosen)


def _silencing(scene: Scene) -> Iterator[Change]:
    assert scene.found
    word, lines = scene.word, [the_word(scene.word)]
    name, learned = f"none:{word.lemma}", f"'{word.lemma}' as {word.syn_class} evokes no frame"
    contexts = list(_contexts(scene))
    if scene.best.opening:
        lexical = scene.best.opening[0].construction
        is_learned = lexical.weight < HAND_WRITTEN_WEIGHT
        if scene.found.guessed or scene.best.word is not word:
            contexts.insert(0, ([], ""))
        elif word.syn_class != "v" and lexical.frequency <= COMMON and is_learned:
            yield _weight(lexical, -scene.best.score - ROOM, "only on more evidence")
    for more, where in contexts:
        yield scene.written("sense", name, learned + where, lines + more, "?word roleset-=*")


def _contexts(scene: Scene) -> Iterator[tuple[list[str], str]]:
    """The head of the nearest role or the most telling function, then ever more words round it."""
    word = scene.word
    spans = [(start, end) for _, start, end in sorted(placed(scene.wanted))]
    spans += [(u.start, u.end) for function in FUNCTIONS for u in word.features.get(function, ())]
    ways = [found for span in spans if (found := conditions.way(word, *span))]
    telling = [(path, unit) for path, unit in ways if unit.content.syn_class not in _UNTELLING]
    for path, unit in sorted(telling, key=lambda pair: pair[0].count("."))[:1]:
        yield [f"?word {path}=?cue", f"?cue {the_head(unit)}"], f" with {described(unit)}"
    for lines, words in conditions.surroundings(word):
        yield lines, f" in '{words}'"


def _weight(lexical: Construction, change: float, how: str) -> Change:
    statement = f"weight {quote(lexical.name)} {lexical.weight + change:.1f}"
    return Change("weight", statement, f"{lexical.name} evokes a frame {how}")


def _any_of(words: tuple[str, ...]) -> str:
    return Alternatives("|".join(words)) if words[1:] else words[0]


def _marker(unit: Unit) -> Words:
    return (("marker", unit.marker),) if unit.marker else ()


def _spelling(lexical: Construction) -> tuple[str, str]:
    words = dict(lexical.form.units[lexical.form.evoker].words)
    return words.get("lemma", ""), words.get("particle", "")
