"""A comparison's mistakes, narrowed by filters that read as the terms of a search pattern do."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from cxg.constructions.construction import Construction, Kind
from cxg.errors import UsageError
from cxg.frames import Frame, Record
from cxg.grammar.grammar import Grammar
from cxg.grammar.text.draft import named
from cxg.workbench.constructicon import lookup
from cxg.workbench.corpora import NOT_GOLD, Corpus
from cxg.workbench.mistakes import ComparedFrame, Comparison, Mistake
from cxg.workbench.names import bare, known, meant
from cxg.workbench.naming import is_named, named_constructions
from cxg.workbench.patterns import (
    Names,
    Term,
    parse_pattern,
    refuse_a_slip,
    role_term,
    roleset_name,
    roleset_pattern,
)
from cxg.workbench.vocabulary import Vocabulary

FLAWLESS = (
    "The grammar makes no mistake at all. If it wrote this corpus or was learned from it, "
    "these scores say nothing of its accuracy."
)
NOBODY = "(none)"  # what a mistake counts against if no construction made it
LINKED = 3  # of the constructions that a filter names
UNSCORED = "The predicate's own words are not scored as a role."


class Filters(NamedTuple):
    """As the user typed them. An empty one lets everything pass."""

    role: str = ""
    roleset: str = ""
    construction: str = ""
    kind: str = ""
    by: str = ""  # the very name of the construction that a mistake counts against, or `NOBODY`


def report(
    comparison: Comparison, corpus: Corpus, grammar: Grammar, filters: Filters, page: slice
) -> Record:
    """The scores, and of the mistakes that pass: their kinds, their causes and a page of frames."""
    role = role_term(filters.role) if filters.role.strip() else None
    roleset = roleset_name(filters.roleset)
    evokes = roleset_pattern(roleset or "*").fullmatch
    chosen = _constructions(grammar, filters.construction) if filters.construction.strip() else None
    wholes = {name for name in chosen or () if _names_frames(lookup(grammar, name))}
    wrong, applied = [], Counter[str]()
    for compared in comparison.frames:
        if any(evokes(frame.roleset) for frame in compared.sides):
            concerned = [m for m in compared.mistakes if not role or _concerns(m, compared, role)]
            in_full = chosen is None or not wholes.isdisjoint(compared.applied)
            for name, times in _applications(compared, concerned, role).items():
                applied[name] += times * (in_full or name in (chosen or ()))
            kept = [
                mistake
                for mistake in concerned
                if filters.kind in ("", mistake.kind)
                and filters.by in ("", mistake.construction or NOBODY)
                and (in_full or mistake.construction in (chosen or ()))
            ]
            if kept:
                wrong.append(compared._replace(mistakes=kept))
    mistakes = [mistake for compared in wrong for mistake in compared.mistakes]
    made = Counter(mistake.construction for mistake in mistakes if mistake.construction)
    flawless = not any(compared.mistakes for compared in comparison.frames)
    return {
        "scores": {name: counts.to_record() for name, counts in comparison.scores.items()},
        "mistakes": len(mistakes),
        "kinds": dict(Counter(mistake.kind for mistake in mistakes).most_common()),
        "constructions": [
            {"construction": name, "mistakes": count, "applied": applied[name]}
            for name, count in made.most_common()
        ],
        "constructions_total": len(made),
        "unattributed": len(mistakes) - made.total(),
        "chosen": sorted(chosen or ())[:LINKED],
        "total": len(wrong),
        "frames": [_record(compared, corpus) for compared in wrong[page]],
        "hint": None if wrong else _hint(comparison, role, roleset) or _faultless(applied, chosen),
        "warning": NOT_GOLD if corpus.is_output else FLAWLESS if flawless else None,
    }


def _constructions(grammar: Grammar, text: str) -> Collection[str]:
    """Those that the text names, in full or without a tree, or else those that fit it."""
    inventory, name = grammar.inventory, bare(text)
    whole = named_constructions(grammar).get("-".join(name.lower().split()))
    if exact := known(grammar, name) or whole:
        return {exact.name}
    try:
        pattern = parse_pattern(name, names=Names.of(grammar))
    except UsageError:
        refuse_a_slip(name, named_constructions(grammar))
        return set(named(name, inventory, "construction"))

    def fits(construction: Construction) -> bool:
        if pattern.roleset:  # a word answers for its senses
            return bool(pattern.roleset.fullmatch(construction.roleset or ""))
        return bool(construction.roles) and pattern.fits(construction.name)

    short = {each for each in inventory if name.lower() in (each.lower(), each.split("@")[0])}
    found = short if short and not pattern.roleset else {n for n, c in inventory.items() if fits(c)}
    found = {each for each in found if not _names_frames(inventory[each])} or found
    if not found and (reading := meant(grammar, name)) != name:
        return _constructions(grammar, reading)
    return found or set(named(name, inventory, "construction"))


def _names_frames(construction: Construction) -> bool:
    """Such a one gives no role, so it stands for all mistakes of the frames that it is in."""
    return construction.kind in (Kind.CONSTELLATION, Kind.LEXICAL) or is_named(construction)


def _concerns(mistake: Mistake, compared: ComparedFrame, role: Term) -> bool:
    """A continuation is scored with the role that it continues, so it shares its mistakes."""

    def has(frame: Frame | None, label: str | None) -> bool:
        labels = (label, f"C-{label}")
        return (
            any(r.label in labels and role.takes(r.label) for r in frame.roles) if frame else False
        )

    return has(compared.gold, mistake.gold) or has(compared.predicted, mistake.predicted)


def _applications(compared: ComparedFrame, made: list[Mistake], role: Term | None) -> Counter[str]:
    """Under a role filter, only those that gave that role or made a mistake with it."""
    applied = Counter(compared.applied)
    if not (role and compared.predicted):
        return applied
    gave = Counter(r.construction or "" for r in compared.predicted.roles if role.takes(r.label))
    return applied & (gave | Counter(mistake.construction or "" for mistake in made))


def _hint(comparison: Comparison, role: Term | None, roleset: str) -> str | None:
    if role and role.label in ("V", "C-V"):
        return UNSCORED
    frames = [frame for compared in comparison.frames for frame in compared.sides]
    vocabulary = Vocabulary(
        {each.label for frame in frames for each in frame.roles}, {f.roleset for f in frames}
    )
    return (vocabulary.absent_role(role) if role else None) or vocabulary.absent_roleset(roleset)


def _faultless(applied: Counter[str], chosen: Collection[str] | None) -> str | None:
    if chosen is None:
        return None
    if not (times := sum(applied[name] for name in chosen)):
        return "That construction applies to none of these frames."
    often = "once" if times == 1 else f"{times:,} times"
    return f"That construction applies {often} here, with no such mistake."


def _record(compared: ComparedFrame, corpus: Corpus) -> Record:
    frameset = corpus.framesets[compared.sentence]
    return {
        "sentence": compared.sentence,
        "id": frameset.id,
        "tokens": frameset.tokens,
        "gold": compared.gold and compared.gold.to_record(),
        "predicted": compared.predicted and compared.predicted.to_record(),
        "mistakes": [mistake._asdict() for mistake in compared.mistakes],
    }
