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
    """The settings are the options of `cxg comprehend`. With no parser, the pipeline's serves."""
    from cxg.backends import BackendSpec, usual_parser
    from cxg.interop.spacy_pipe import Component

    spec = BackendSpec(
        backend=backend, grammar=grammar, patch=patch, heuristic=heuristic,
        parser=parser or usual_parser(grammar), model=model, inventory=inventory,
    )  # fmt: skip
    takes_trees = parser in (None, "gold") and spec.backend == "grammar"
    return Component(spec, takes_trees, takes_trees and _takes_dependencies(nlp, grammar))


def _takes_dependencies(nlp: Language, path: str | None) -> bool:
    """Whether the grammar is for dependency trees. The pipeline's own must then suit it."""
    from cxg.comprehension.suiting import require_labels
    from cxg.grammar import storage
    from cxg.parser.spacy import relations_of

    if not (path and storage.load_written(path).trees.are_dependencies):
        return False
    grammar = storage.load(path)  # a pipeline that is being loaded does not know its relations yet
    known = relations_of(nlp) or grammar.trees.scheme.relations
    require_labels(grammar, "the pipeline", nlp.lang, known)
    return True
