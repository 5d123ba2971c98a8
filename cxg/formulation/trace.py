"""What each construction matched and merged on the way to a clause."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from cxg.constructions.construction import Construction
from cxg.fcg.notation import write_feature
from cxg.fcg.plain import Application
from cxg.fcg.units import Unit, Value
from cxg.formulation.structure import Message, word_of
from cxg.frames import Record


def trace(
    applied: Sequence[Application], message: Message, shares: Mapping[Unit, float]
) -> list[Record]:
    """A record for each application. A slot's has its `share` of the ways to say its role."""

    def name(value: Value) -> str:
        if isinstance(value, tuple):
            return f"{value[0]}({', '.join(map(name, value[1:]))})"
        if not isinstance(value, Unit):
            return str(value)
        said = message.texts.get(value) or value.string or word_of(value, "fixed")
        said = said or word_of(value, "say")
        return f"“{said}”" if said else f"<{word_of(value, 'category') or 'unit'}>"

    records = []
    for construction, bindings, changes in applied:
        matched = [
            " ".join([variable, name(bindings[variable]), *map(write_feature, conditions)])
            for variable, conditions in groupby(construction.parts.conditional, lambda c: c.unit)
        ]
        merged = [
            " ".join(
                [
                    name(unit),
                    *(_merged(f, [name(v) for v in new if v not in old]) for _, f, old, new in own),
                ]
            )
            for unit, own in groupby(changes, lambda change: change[0])
        ]
        record: Record = {"construction": construction.name, "set": construction.set}
        if isinstance(construction, Construction) and construction.slot:
            record["share"] = round(max([shares.get(u, 0) for u in bindings.values()]), 4)
        records.append(record | {"matched": matched, "merged": merged})
    return records


def lines(records: Sequence[Record]) -> Iterator[str]:
    """A trace for the terminal."""
    for record in records:
        share = f", share {record['share']:.2f}" if "share" in record else ""
        yield f"{record['construction']} ({record['set']}{share})"
        yield f"  matched {'; '.join(record['matched'])}"
        yield f"  merged  {'; '.join(record['merged'])}"


def _merged(feature: str, added: list[str]) -> str:
    return f"{feature}={'+'.join(added)}" if added else f"less {feature}"
