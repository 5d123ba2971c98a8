"""Help for hand-written constructions: checking that they can apply, and the `frame` statement."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from cxg.constructions.construction import ANY_WORD, Construction, Kind, Roles, name_of, sense
from cxg.constructions.forms import FUNCTIONS, Form, choice_of
from cxg.corpus.labels import roleset_name
from cxg.fcg.tokens import Mistake, number, one_of, options, split, unquote
from cxg.fcg.units import HEAD
from cxg.frames import Roleset
from cxg.grammar.text.draft import Draft, named
from cxg.grammar.text.entries import HAND_WRITTEN_WEIGHT
from cxg.grammar.text.notation import CLASSES, MARKED, read_form
from cxg.grammar.tree_rules import TreeRules

COMMONEST = 300  # how many structures a word borrows if it has no model

# The last resort of a hand-written frame, where none of the structures that it borrowed matches.
NO_ROLES = Construction(
    "no-core-roles", Kind.ARGUMENT_STRUCTURE, ANY_WORD, linked=True, category="no-core-roles"
)


def check_form(construction: Construction, draft: Draft) -> None:
    """Refuse a form that no sentence could ever match."""
    form = construction.form
    if form == ANY_WORD and construction.kind is not Kind.LEXICAL:
        return
    if draft.has_dependencies:
        _check_dependencies(form, draft)
        return
    flat = form.units[0].syn_class == FUNCTIONS or construction.kind is Kind.CONSTELLATION
    if flat and any(unit.parent > 0 for unit in form.units):
        raise Mistake("a form over functions cannot have units inside its leaves")
    for index, (_, syn_class, words) in enumerate(form.units):
        is_function = form.units[0].syn_class == FUNCTIONS and index != form.evoker
        if is_function and syn_class in CLASSES:
            cure = "a function such as object, or a piece of tree such as vp[v(v) arg1(np)]"
            raise Mistake(f"{syn_class} is a class, but leaves without brackets take {cure}")
        for each in () if is_function or (flat and not index) else choice_of(syn_class).words:
            if each not in CLASSES and not _is_learned_class(each, draft):
                one_of(each, CLASSES, "class")
        if syn_class in ("n", "name", "pron") and index != form.evoker:
            raise Mistake(f"write np for {syn_class}: a lone noun or pronoun counts as np")
        for feature, value in words:
            if feature == "marker" and not is_function and not {*syn_class.split("|")} & {*MARKED}:
                raise Mistake(f"only {', '.join(MARKED)} have a marker")
            if value != " ".join(value.split()):
                raise Mistake(f"write {value!r} with one space between its tokens, and no more")
            if feature != "string" and " " in value:
                raise Mistake(f'a {feature} is one word: write string="{value}"')
    labels = [label for _, label in construction.roles if label[3:].isdigit()]
    if len(set(labels)) < len(labels):
        raise Mistake("a form has the same core role twice")


def _check_dependencies(form: Form, draft: Draft) -> None:
    rules = TreeRules(draft.tree)
    if form.units[1:] and not form.is_of_dependencies:
        raise Mistake("a piece of a dependency tree has * on top, as in *[arg0(nsubj) v(verb)]")
    for index, (parent, syn_class, _) in enumerate(form.units):
        known = rules.word_classes if index == form.evoker else (*rules.scheme.relations, HEAD)
        for each in choice_of(syn_class).words if parent >= 0 or index == form.evoker else ():
            one_of(each, known, "class" if index == form.evoker else "relation")


def _is_learned_class(syn_class: str, draft: Draft) -> bool:
    return any(u.syn_class == syn_class for c in draft.inventory.values() for u in c.form.units)


def add_frame(draft: Draft, tokens: list[str]) -> Construction:
    """`frame ROLESET FORM`: a lexical construction that evokes only this roleset, and its links."""
    roleset = roleset_name(unquote(tokens[0])) if tokens else ""
    if not ("." in roleset or (tokens[1:] and draft.has_dependencies)) or "(" in roleset:
        raise Mistake("a roleset and a form are due, as in: frame yeet.01 yeet(v)")
    roleset = draft.base.spellings.get(roleset.lower(), roleset) if "." not in roleset else roleset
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

    is_open = draft.inventory[model].open if model in draft.inventory else draft.senses_are_open()
    borrowed = _borrowed_links(draft, word, model, is_open)
    # A sense of its own, so that what it borrows changes nothing for the roleset's other words.
    own = f"{name}:sense" if roleset in draft.inventory else roleset
    draft.add(word)
    draft.add(replace(sense(roleset, is_open), name=own, category=own))
    draft.borrow(name, borrowed)
    draft.borrow(own, borrowed)
    draft.link(name, own, 1)
    if roleset not in draft.rolesets and model in draft.rolesets:
        like = draft.rolesets[model]
        draft.rolesets[roleset] = Roleset("", like.roles, like.functions, ())
    return word


def _borrowed_links(
    draft: Draft, word: Construction, model: str, is_open: bool
) -> Mapping[str, int]:
    """The model's links. Slots need no more, but a whole structure applies only over a link."""
    syn_class = word.form.units[word.form.evoker].syn_class
    structures, shared = draft.structures(syn_class), draft.links_to_structures(model, syn_class)
    if is_open:
        return shared
    links = {**shared} or {name: c.frequency for name, c in islice(structures.items(), COMMONEST)}
    if len(word.form.units) > 1:  # its own words may stand where the model has a role
        borrowed = [_paths(structures[c].form, structures[c].roles) for c in links]
        everything = frozenset[Hashable]().union(*borrowed)
        for category, c in structures.items():
            paths = _paths(c.form, c.roles)
            if category not in links and paths <= everything and any(map(paths.issubset, borrowed)):
                links[category] = 0
    if NO_ROLES.name not in draft.inventory:
        draft.add(NO_ROLES)
    return links | {NO_ROLES.name: 0}


@lru_cache(maxsize=50_000)
def _paths(form: Form, roles: Roles) -> frozenset[Hashable]:
    labels = dict(roles)
    return frozenset((labels.get(leaf), form.units[leaf].words, *way) for leaf, *way in form.ways())
