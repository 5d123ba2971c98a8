"""Adding what new sentences show to a grammar's constructions, frequencies and links."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from cxg.comprehension.engine import Engine
from cxg.constructions.construction import Construction, Kind, in_order
from cxg.constructions.forms import PROPOSED
from cxg.fcg.units import Unit
from cxg.frames import Roleset
from cxg.grammar.grammar import Grammar
from cxg.heuristics.features import eventive_nouns
from cxg.heuristics.hints import ProposalRoutes
from cxg.learning.continuing.alignment import Answer, Case, answers
from cxg.learning.fitting import Track
from cxg.learning.instances import with_instances
from cxg.learning.inventory import Inventory
from cxg.learning.learner import rare_slots
from cxg.learning.observations import RARE_SLOT
from cxg.parser.parsing import Parse
from cxg.search.index import Index

# The weight of a new slot that was seen once. The old weights never had to keep its label from
# its path, so without this it would take phrases all over ordinary text.
UNTRIED = -6.0


def counted(engine: Engine, cases: Sequence[Case], skipped: Counter[str], track: Track) -> Grammar:
    """The engine's grammar with these sentences counted too."""
    old, cases = engine.grammar, [case for case in cases if not case.use.model_labelled]
    inventory, proposals = Inventory(_has_slots(old), old.rolesets), ProposalRoutes(engine.index)
    inventory.skipped, frames = skipped, []
    for search, found in answers(engine, track(cases, "Counting"), skipped):
        for answer in found:
            if not answer.observed:
                continue
            if answer.rows and not search.openings[answer.rows[0]][1][0].construction.is_tree:
                continue  # a patch's idiom, whose verb keeps its own senses
            frames.append(answer.observed)
            on_paths = _on_paths(answer) if proposals.learned else None
            inventory.learn(answer.observed, answer.case.gold.id, on_paths)
    stray = rare_slots(Index(inventory.grammar()), frames)
    rare = [slot for slot in stray if slot.name not in old.inventory and not slot.is_proposal]
    skipped[RARE_SLOT] += sum(slot.frequency for slot in rare)
    inventory.remove(rare)
    inventory.free_repeats()
    new = inventory.grammar()
    for slot in new.inventory.values():
        if slot.name in old.inventory:
            slot.kind = old.inventory[slot.name].kind  # which says whether its role is a core one
        elif old.weights and slot.slot:
            slot.weight = round(UNTRIED / slot.frequency, 2)
    if any(c.kind is Kind.CONSTELLATION for c in old.inventory.values()):
        new = _with_instances(new, old, track(cases, "Counting constructions"))
    return _joined(old, new)


def with_aliases(
    grammar: Grammar, rolesets: Mapping[str, Roleset], excluded: frozenset[str]
) -> Grammar:
    """The grammar with the rolesets, words and senses of frame files."""
    inventory = Inventory(_has_slots(grammar), rolesets)
    inventory.add_aliases(excluded)
    return replace(_joined(grammar, inventory.grammar()), rolesets=dict(rolesets))


def _joined(old: Grammar, new: Grammar) -> Grammar:
    """The old grammar with the new one's counts. All else of a construction stays as it was."""
    inventory = old.inventory | {
        name: _sum(old.inventory[name], c) if name in old.inventory else c
        for name, c in new.inventory.items()
    }
    links = Counter[tuple[str, str]]()
    for a, b, weight in new.network.links():  # a text may give a construction any category
        links[inventory[a].category or a, inventory[b].category or b] += weight
    grammar = replace(old, inventory=in_order(inventory.values()), network=old.network.plus(links))
    if old.weights:
        nouns = eventive_nouns(replace(new, network=grammar.network), {})
        grammar.weights = replace(old.weights, eventive=old.weights.eventive | nouns)
    return grammar


def _has_slots(grammar: Grammar) -> bool:
    return any(construction.open for construction in grammar.inventory.values())


def _sum(old: Construction, new: Construction) -> Construction:
    shown = old if old.examples else new
    frequency = old.frequency + new.frequency
    return replace(old, frequency=frequency, examples=shown.examples, sentences=shown.sentences)


def _on_paths(answer: Answer) -> set[Unit]:
    """The roles that were not proposed. A path is learned for each, or it could never be found."""
    assert answer.observed
    return {unit for _, unit in answer.observed.roles} - {*answer.word.features.get(PROPOSED, ())}


def _with_instances(new: Grammar, old: Grammar, cases: Iterable[Case]) -> Grammar:
    written = {name: c for name, c in old.inventory.items() if c.written}
    both = replace(old, inventory=new.inventory | written, network=new.network)
    return with_instances(both, ((gold, [*map(Parse.bare, parses)]) for gold, parses, _ in cases))
