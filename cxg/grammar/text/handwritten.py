"""Help for hand-written constructions: checking that they can apply, and the `frame` statement."""

from cxg.corpus.labels import roleset_name
from cxg.grammar.constructions import ANY_WORD, Construction, Kind, name_of, sense
from cxg.grammar.text.draft import Draft, named
from cxg.grammar.text.entries import HAND_WRITTEN_WEIGHT
from cxg.grammar.text.notation import CLASSES, MARKED, read_form
from cxg.grammar.text.tokens import Mistake, number, one_of, options, split, unquote

# The last resort of a hand-written frame, where none of the structures that it borrowed matches.
NO_ROLES = Construction(
    "no-core-roles", Kind.ARGUMENT_STRUCTURE, ANY_WORD, linked=True, category="no-core-roles"
)


def check_form(construction: Construction, draft: Draft) -> None:
    """Refuse a form that no sentence could ever match."""
    form = construction.form
    if form == ANY_WORD and construction.kind is not Kind.LEXICAL:
        return
    for index, (_, syn_class, words) in enumerate(form.units):
        if syn_class not in CLASSES and not _is_learned_class(syn_class, draft):
            one_of(syn_class, CLASSES, "class")
        if syn_class in ("n", "name", "pron") and index != form.evoker:
            raise Mistake(f"write np for {syn_class}: a lone noun or pronoun counts as np")
        for feature, value in words:
            if feature == "marker" and syn_class not in MARKED:
                raise Mistake(f"only {', '.join(MARKED)} have a marker")
            if feature != "string" and " " in value:
                raise Mistake(f'a {feature} is one word: write string="{value}"')
    labels = [label for _, label in construction.roles if label[3:].isdigit()]
    if len(set(labels)) < len(labels):
        raise Mistake("a form has the same core role twice")


def _is_learned_class(syn_class: str, draft: Draft) -> bool:
    return any(u.syn_class == syn_class for c in draft.inventory.values() for u in c.form.units)


def add_frame(draft: Draft, tokens: list[str]) -> Construction:
    """`frame ROLESET FORM`: a lexical construction that evokes only this roleset, and its links."""
    roleset = roleset_name(unquote(tokens[0])) if tokens else ""
    if "." not in roleset or "(" in roleset:
        raise Mistake("a roleset and a form are due, as in: frame yeet.01 yeet(v)")
    form, roles, rest = read_form(" ".join(tokens[1:]))
    given = options(split(rest), ("like", "weight"))
    if "lemma" not in dict(form.units[form.evoker].words):
        raise Mistake("the predicate of a frame needs its lemma, as in kick(v)")
    name = f"{roleset}:{name_of(form, roles)}"
    weight = number(given["weight"]) if "weight" in given else HAND_WRITTEN_WEIGHT * form.size
    word = Construction(name, Kind.LEXICAL, form, category=name, roles=roles, weight=weight)
    check_form(word, draft)
    model = named(given["like"], draft.inventory, "sense")[0] if "like" in given else roleset
    if model in draft.inventory and draft.inventory[model].kind is not Kind.SENSE:
        raise Mistake(f"{model} is no roleset")

    draft.add(word)
    if roleset not in draft.inventory:
        draft.add(sense(roleset))
    if roleset not in draft.rolesets and model in draft.rolesets:
        draft.rolesets[roleset] = draft.rolesets[model]._replace(description="", aliases=())
    _borrow_links(draft, word, roleset, model)
    return word


def _borrow_links(draft: Draft, word: Construction, roleset: str, model: str) -> None:
    """Link the word and its sense to the structures of the model or, failing that, of any word."""
    syn_class = word.form.units[word.form.evoker].syn_class
    structures = {
        c.category: c
        for c in draft.inventory.values()
        if c.category and c.kind in (Kind.ARGUMENT_STRUCTURE, Kind.MODIFIER)
        if c.form.units[c.form.evoker].syn_class == syn_class
    }
    of_sense = {c: weight for c, weight in draft.neighbours(model).items() if c in structures}
    of_word = dict(of_sense)
    if not draft.has_slots:
        if not of_word:
            of_word = {category: c.frequency for category, c in structures.items()}
            of_sense = dict.fromkeys(of_word, 0)  # so that its other words stay as they were
        draft.add(NO_ROLES)
        of_word[NO_ROLES.name] = of_sense[NO_ROLES.name] = 0
    for category, weight in (of_word | {roleset: 1}).items():
        draft.link(word.name, category, weight)
    own = draft.neighbours(roleset)
    for category in of_sense.keys() - own.keys():
        draft.link(roleset, category, of_sense[category])
