"""Reading a pretrained BERT, RoBERTa, XLM-R, ELECTRA or DistilBERT into our own encoder."""

from typing import Any

from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer

from cxg.errors import CxgError
from cxg.parser.encoders import load_weights, quieten_transformers, source_options
from cxg.parser.pieces import WINDOW
from cxg.parser.training.layers import Encoder, Layer

_BERT = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "merge_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "contract_norm": "output.LayerNorm",
}
_DISTILBERT = {
    "query": "attention.q_lin",
    "key": "attention.k_lin",
    "value": "attention.v_lin",
    "merge": "attention.out_lin",
    "merge_norm": "sa_layer_norm",
    "expand": "ffn.lin1",
    "contract": "ffn.lin2",
    "contract_norm": "output_layer_norm",
}
_LIKE_BERT = ("bert", "roberta", "xlm-roberta", "camembert", "electra")
_FAMILIES = {
    **dict.fromkeys(_LIKE_BERT, ("encoder.layer", _BERT)),
    "distilbert": ("transformer.layer", _DISTILBERT),
}


def pretrained(name: str) -> tuple[Encoder, Tokenizer]:
    """An encoder from the hub or a folder, and its tokenizer."""
    model, tokenizer = _load(name)
    config, embeddings = model.config, model.embeddings
    stack, parts = _FAMILIES[config.model_type]
    layers = []
    for source in model.get_submodule(stack):
        inner, size = source.get_submodule(parts["expand"]).weight.shape
        layer = Layer(size, inner, config.num_attention_heads, embeddings.LayerNorm.eps)
        for ours, theirs in parts.items():
            layer.get_submodule(ours).load_state_dict(source.get_submodule(theirs).state_dict())
        layers.append(layer)
    first = getattr(embeddings, "padding_idx", -1) + 1  # RoBERTa counts on from its padding
    positions = embeddings.position_embeddings.weight.data[first : first + WINDOW].clone()
    if len(positions) < WINDOW:
        raise CxgError(f"{name} has {len(positions)} positions, and a parser needs {WINDOW}")
    encoder = Encoder(embeddings.word_embeddings.weight.data.clone(), positions, layers)
    types = getattr(embeddings, "token_type_embeddings", None)
    encoder.shapes.weight.data[:] = 0 if types is None else types.weight.data[0]
    encoder.norm.load_state_dict(embeddings.LayerNorm.state_dict())
    return encoder, tokenizer


def _load(name: str) -> tuple[Any, Tokenizer]:
    quieten_transformers()
    options = source_options(name)
    try:
        config = AutoConfig.from_pretrained(name, **options)
        activation = getattr(config, "hidden_act", None) or getattr(config, "activation", None)
        if config.model_type not in _FAMILIES:
            raise ValueError(f"it is a {config.model_type}, not one of {', '.join(_FAMILIES)}")
        if not str(activation).startswith("gelu"):
            raise ValueError(f"its activation is {activation}, not gelu")
        if getattr(config, "embedding_size", config.hidden_size) != config.hidden_size:
            raise ValueError("its embeddings have another size than its layers")
        tokenizer = AutoTokenizer.from_pretrained(name, **options).backend_tokenizer
        if tokenizer.get_vocab_size() <= len(tokenizer.get_added_tokens_decoder()):
            raise ValueError("its tokenizer's files are missing")
        return load_weights(name, **options), tokenizer
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CxgError(f"cannot load the encoder {name}: {cause}") from error
