"""What the bundled system is timed beside."""

from cxg.english.text import as_sentences
from cxg.parser.bundled import BundledParser
from cxg.parser.parsers import parsed


def benepar(folder):
    """The architecture of benepar_en3. Its weights do not change its speed, so they are random."""
    import torch
    from benepar import nkutil, parse_chart

    from cxg.parser.benepar import BeneparParser

    dropouts = ["morpho_emb_dropout", "relu_dropout", "residual_dropout", "attention_dropout"]
    switches = ["use_pretrained", "use_encoder", "predict_tags", "force_root_constituent"]
    settings = nkutil.HParams(
        **dict.fromkeys(dropouts, 0.0) | dict.fromkeys(switches, True),
        pretrained_model="google-t5/t5-small",
        use_chars_lstm=False,
        tag_loss_scale=5,
        num_layers=2,
        d_model=1024,
        num_heads=8,
        d_kv=64,
        d_ff=2048,
        d_label_hidden=256,
        d_tag_hidden=256,
        encoder_max_len=512,
    )
    heads = BundledParser().heads
    tags, labels = ({n: i for i, n in enumerate(ns)} for ns in (heads.tags, ["", *heads.labels]))
    parser = parse_chart.ChartParser(tags, labels, None, settings)
    torch.save({"config": parser.config, "state_dict": parser.state_dict()}, folder / "benepar.pt")
    benepar = BeneparParser(str(folder / "benepar.pt"))
    return lambda lines: parsed(benepar, as_sentences(lines), lambda sentence: sentence)


def neural(folder):
    """The shipped neural backend."""
    from cxg.neural.backend import NeuralBackend

    return NeuralBackend().pipe
