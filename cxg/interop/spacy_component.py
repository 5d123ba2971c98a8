"""`nlp.add_pipe("cxg")`.

spaCy imports this module for every pipeline on a machine that has cxg, so it does nothing else.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory("cxg", assigns=["doc._.frames", "doc._.mentions", "doc._.dates", "doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    grammar: str | None = None,
    patch: str | list[str] | None = None,
    heuristic: str | None = None,
    parser: str | None = None,
    backend: str = "grammar",
    model: str | None = None,
    inventory: str | None = None,
) -> Callable[[Doc], Doc]:
    """The settings are the options of `cxg comprehend`. With no parser, benepar's trees serve."""
    from cxg.backends import BackendSpec
    from cxg.interop.spacy_pipe import Component

    spec = BackendSpec(
        backend=backend, grammar=grammar, patch=patch, heuristic=heuristic,
        parser=parser or "bundled", model=model, inventory=inventory,
    )  # fmt: skip
    return Component(spec, takes_trees=parser in (None, "gold") and spec.backend == "grammar")
