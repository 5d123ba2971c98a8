"""The paper's heuristics, and finding a user's own. A heuristic is a function of one `Step`."""

import math
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from cxg.errors import CxgError, UsageError
from cxg.search.candidates import Step

Heuristic = Callable[[Step], float]

LEARNED = "learned"
ENTRY_POINTS = "cxg.heuristics"
HALF_A_UNIT = 10  # the distance in tokens that costs half as much as a matched unit earns


def frequency(step: Step) -> float:
    """Prefer constructions that were often seen."""
    return step.construction.frequency / 100


def locality(step: Step) -> float:
    """Prefer roles near the predicate, by less than a unit."""
    distance = step.distance
    return -distance / (distance + HALF_A_UNIT)


def network(step: Step) -> float:
    """Prefer heavy links, on a log scale."""
    return sum(map(math.log1p, step.links))


def network_raw(step: Step) -> float:
    """Prefer heavy links, by their plain weights."""
    return sum(step.links)


BUILT_IN: dict[str, Heuristic] = {
    "none": lambda step: 0.0,
    "frequency": frequency,
    "locality": locality,
    "network": network,
    "network-raw": network_raw,
}


class Term(NamedTuple):
    """One heuristic of a weighted sum."""

    name: str
    weight: float
    heuristic: Heuristic | None  # None for the learned one, which is part of the grammar


def parse_heuristic(given: str | Heuristic) -> list[Term]:
    """The terms of a sum such as "network:1,locality:0.5,mine:short_roles:2".

    >>> [term[:2] for term in parse_heuristic("Network, locality:0.5")]
    [('network', 1.0), ('locality', 0.5)]
    """
    if not isinstance(given, str):
        name = getattr(given, "__name__", type(given).__name__)
        return [Term(name, 1.0, _checked(name, given))]
    terms = []
    for part in given.split(","):
        weighted = re.fullmatch(
            r"(.*?)\s*:\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d\d?)?)", part.strip()
        )
        name, weight = weighted.groups() if weighted else (part.strip(), "1")
        if name.lower() in (LEARNED, *BUILT_IN):
            terms.append(Term(name.lower(), float(weight), BUILT_IN.get(name.lower())))
        else:
            terms.append(Term(name, float(weight), _checked(name, _find(name))))
    return terms


def _find(name: str) -> Any:
    registered = {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}
    module, _, attribute = name.rpartition(":")
    if module.lower() in (LEARNED, *BUILT_IN):
        raise UsageError(f"the weight of {module} must be a number, not {attribute!r}")
    if name not in registered and not module:
        known = ", ".join([LEARNED, *BUILT_IN, *sorted(registered)])
        raise UsageError(f"unknown heuristic {name!r}: choose from {known}, or give module:object")
    try:
        found = (
            registered[name].load() if name in registered else getattr(_import(module), attribute)
        )
        return found() if isinstance(found, type) else found
    except Exception as error:  # importing a user's code can raise anything
        raise UsageError(f"cannot load the heuristic {name}: {error!r}") from error


def _import(module: str) -> Any:
    if module.endswith(".py") and (spec := spec_from_file_location(Path(module).stem, module)):
        assert spec.loader
        sys.modules.setdefault(spec.name, loaded := module_from_spec(spec))
        spec.loader.exec_module(loaded)
        return loaded
    if os.getcwd() not in sys.path:  # as `python` itself would, but after what is installed
        sys.path.append(os.getcwd())
    return import_module(module)


def _checked(name: str, heuristic: Any) -> Heuristic:
    if not callable(heuristic):
        raise UsageError(f"the heuristic {name} is not a function")

    def value(step: Step) -> float:
        try:
            result = heuristic(step)
        except Exception as error:
            cause = f"the heuristic {name} failed on {step.construction.name}: {error!r}"
            raise CxgError(cause) from error
        if not isinstance(result, Real) or not math.isfinite(result):
            raise CxgError(f"the heuristic {name} gave {result!r}, which is no finite number")
        return float(result)

    return value
