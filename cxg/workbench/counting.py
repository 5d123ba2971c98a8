"""Which constructions count the frames of a pattern, in a grammar of any kind."""

from dataclasses import replace

from cxg.constructions.construction import Construction, Kind
from cxg.errors import CxgError, UsageError
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.draft import STRUCTURES
from cxg.workbench.names import readings
from cxg.workbench.patterns import PREDICATE, Names, Pattern, Term, is_core, parse_pattern
from cxg.workbench.vocabulary import Vocabulary

AT_MOST = (
    "This grammar has no constellations, so it counts each role by itself. A word's number is that "
    "of its least used role: it may never have had them together. cxg search counts whole frames."
)
IN_A_CORPUS = "cxg search counts that in a corpus"


def counted_by(grammar: Grammar, text: str) -> list[list[str]]:
    """The categories whose links add up to the count: one list or, see `caveat`, one a role."""
    pattern = parse_pattern(text, names=Names.of(grammar))
    roles = _roles(pattern)
    if pattern.lemma or not roles or any(term.words for term in pattern.terms):
        Vocabulary().absent_roleset(pattern.lemma)
        raise CxgError(f"the grammar has no argument structure like {text}: {IN_A_CORPUS}")
    constructions = _counting(grammar, pattern)
    parts = _by_role(pattern) if any(c.slot for c in constructions) else [pattern]
    found = [[c.category or "" for c in constructions if part.fits(c.name)] for part in parts]
    if all(found):
        return found
    vocabulary = Vocabulary({label for c in grammar.inventory.values() for _, label in c.roles})
    for role in roles:
        vocabulary.absent_role(role)
    plain = replace(pattern, terms=tuple([term._replace(cue=None) for term in pattern.terms]))
    if plain != pattern and any(plain.fits(c.name) for c in constructions):
        cause = "it has those roles, but has counted none with that preposition or word"
        raise CxgError(f"the grammar has no argument structure like {text}: {cause}")
    raise CxgError(f"the grammar has no argument structure like {text}")


def caveat(grammar: Grammar, text: str) -> str | None:
    """What to say beside the counts of a pattern, if they are only upper bounds."""
    is_pattern = not readings(grammar, text)
    return AT_MOST if is_pattern and len(counted_by(grammar, text)) > 1 else None


def _roles(pattern: Pattern) -> list[Term]:
    return [term for term in pattern.terms if term.label != PREDICATE]


def _counting(grammar: Grammar, pattern: Pattern) -> list[Construction]:
    """Constellations count core roles together. Other roles are only counted one by one."""
    inventory, roles = grammar.inventory.values(), _roles(pattern)
    constellations = [c for c in inventory if c.kind is Kind.CONSTELLATION]
    if constellations and all(is_core(role.label) for role in roles):
        return constellations
    if constellations and len(roles) > 1:
        raise UsageError(f"the grammar counts a modifier apart from other roles: {IN_A_CORPUS}")
    return [c for c in inventory if c.kind in STRUCTURES]


def _by_role(pattern: Pattern) -> list[Pattern]:
    """For each role, the pattern of just that role on its side of the predicate."""
    terms = list(enumerate(pattern.terms))
    return [
        replace(
            pattern,
            terms=tuple([term for at, term in terms if at == own or term.label == PREDICATE]),
            closed=False,
        )
        for own, role in terms
        if role.label != PREDICATE
    ]
