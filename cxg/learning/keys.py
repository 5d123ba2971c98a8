"""The keys of a recipe file, and the values that each may have."""

from typing import Annotated, Any

from pydantic import Field, create_model

from cxg.corpus.coverage import Coverage
from cxg.grammar.weights import Blend
from cxg.settings import Expanded, Listed, Located, Table, one_of

_BLEND: dict[str, Any] = {name: (float, value) for name, value in Blend()._asdict().items()}
BlendKeys = create_model("BlendKeys", __base__=Table, **_BLEND)


class TuneKeys(Table):
    """A `[[tune]]`: held-out sentences, and the parser that the blend should suit."""

    path: Located
    parser: Expanded = "bundled"
    annotated: Annotated[str, one_of(*[each.value for each in Coverage])] | None = None
    weight: Annotated[float, Field(gt=0, le=100)] = 1.0


class CorpusKeys(TuneKeys):
    """A `[[corpus]]`: the fields of a `Source`."""

    parser: Expanded = "gold"
    model_labelled: bool = False
    new_to_parser: bool = False


class PrepositionKeys(Table):
    """A `[[prepositions]]`: a corpus that shows formulation more of them."""

    path: Located
    parser: Expanded = "gold"


class RecipeKeys(Table):
    """The whole file."""

    corpus: list[CorpusKeys] = []
    tune: list[TuneKeys] = []
    prepositions: list[PrepositionKeys] = []
    constructions: Annotated[str, one_of("whole", "slots")] = "slots"
    roles: Annotated[str, one_of("core", "all")] = "all"
    exclude: Annotated[list[str], Listed] = []
    frames: Annotated[list[Located], Listed] = []
    language: str | None = None
    written: Located | None = None
    blend: BlendKeys = Field(default_factory=BlendKeys)  # type: ignore[valid-type]
