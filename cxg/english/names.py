"""The head of a role: the word that says most about it, or the whole name that the word ends.

two senior [engineers]      by [Acme Corp.]      that the dam had [burst]
"""

from cxg.fcg.units import InitialStructure, Unit

_JOINERS = {"-", "&"}
CONJUNCTIONS = ("and", "or")
_PARTS = {"one", "none", "some", "many", "most", "all", "each", "both", "several", "neither"}
# Before "of", these begin a name that goes on: "Bank of America", but not "Maria Lopez of Acme".
BODIES = {
    *("academy", "association", "bank", "board", "bureau", "chamber", "church", "city", "college"),
    *("commission", "committee", "council", "court", "department", "district", "federation"),
    *("gulf", "house", "institute", "isle", "kingdom", "league", "ministry", "museum", "office"),
    *("republic", "school", "sea", "secretary", "society", "state", "states", "union"),
    "university",
}
_ENTITIES = {"name": "name", "n": "noun", "pron": "pronoun", "poss": "pronoun"}
_ENTITIES |= dict.fromkeys(["dt", "wp", "wp$", "wdt"], "pronoun")
_INDEFINITE = {
    *("one", "none", "other"),
    *(a + b for a in ("some", "any", "every", "no") for b in ("one", "body", "thing")),
}


def role_head(role: Unit, structure: InitialStructure) -> tuple[int, int, str | None]:
    """The tokens at which a role's head starts and ends, and the kind of entity that it is."""
    word = _head_word(role if role.label else _longest_part(role, structure))
    entity = "pronoun" if word.lemma in _INDEFINITE else _ENTITIES.get(word.syn_class)
    if word.lemma == "one" and [each.word for each in word.values("previous")] == ["no"]:
        return max(word.start - 1, role.start), word.end, entity
    if entity != "name" or role.end - role.start == 1:
        return word.start, word.end, entity
    start, end = _names(word)
    return max(start, role.start), min(end, role.end), entity


def _longest_part(role: Unit, structure: InitialStructure) -> Unit:
    """Of a role that is no constituent."""
    inside = [u for u in structure.units if role.start <= u.start and u.end <= role.end and u.label]
    return max(inside, key=lambda u: (u.end - u.start, u.slot_class == "np", u.start), default=role)


def _head_word(phrase: Unit) -> Unit:
    """It looks past prepositions and auxiliaries."""
    while phrase.syn_class in ("pp", "whpp") and phrase.children:
        phrase = ([c for c in phrase.children if c.syn_class != "punct"] or phrase.children)[-1]
    word = phrase.head
    if word.lemma in _PARTS and (whole := [u for u in phrase.children if u.marker == "of"]):
        return _head_word(whole[0])
    while word.syn_class == "v" and (rest := [u for u in word.values("after") if u.label == "VP"]):
        word = rest[0].head
    return word


def _names(word: Unit) -> tuple[int, int]:
    """A name, or all of "Smith, Jones and Brown"."""
    for phrase in (word.parent, word.parent and word.parent.parent):
        parts = phrase.children if phrase and phrase.label == "NP" else []
        names = [part for part in parts if part.word not in (",", *CONJUNCTIONS)]
        if any(part.word in CONJUNCTIONS for part in parts) and all(map(_is_name, names)):
            return names[0].start, names[-1].end
    return _name(word)


def _name(word: Unit) -> tuple[int, int]:
    start, end = word.start, word.end
    for sister in word.values("before"):
        if _is_name(sister):
            start = sister.start
        elif sister.word not in _JOINERS:
            break
    for sister in word.values("after"):  # "Apollo 11"
        if sister.syn_class == "cd" and sister.start == end:
            end = sister.end
    if word.word in BODIES and word.parent:
        for after in word.parent.values("next"):
            if after.marker == "of" and after.content.syn_class == "name":
                end = _name(after.content)[1]
    return start, end


def _is_name(unit: Unit) -> bool:
    return all(word.syn_class == "name" or word.word in _JOINERS for word in unit.words) and (
        unit.word not in _JOINERS
    )
