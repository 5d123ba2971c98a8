"""A small spaCy pipeline from a dependency corpus's own trees, for `--parser spacy:FOLDER`.

    python eval/dependencies/train_spacy.py fi $CXG_CORPORA/dependency/fi-propbank build/spacy-fi

It learns tags, morphology, lemmas and trees from the training split, with no pretrained vectors,
and keeps the state that is best on dev. A fourth argument gives the steps, of which an epoch of
Finnish has about 130.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin

import cxg


def docs(vocab, path):
    for gold in cxg.read_corpus(path):
        tree = gold.sentence.dependencies
        yield Doc(
            vocab,
            list(gold.tokens),
            heads=[own if head < 0 else head for own, head in enumerate(tree.heads)],
            deps=["ROOT" if name == "root" else name for name in tree.relations],
            lemmas=list(tree.lemmas),
            pos=list(tree.tags),
            morphs=list(tree.morphology),
        )


def main(language, corpus, output, steps=2000):
    with TemporaryDirectory() as name:
        folder, vocab = Path(name), spacy.blank(language).vocab
        settings = {"training.max_steps": int(steps), "components.parser.min_action_freq": 3}
        for split in ("train", "dev"):
            found = DocBin(docs=docs(vocab, Path(corpus, f"{split}.conll09.xz")))
            found.to_disk(path := folder / f"{split}.spacy")
            settings |= {f"paths.{split}": str(path), f"corpora.{split}.gold_preproc": True}
        parts = ["morphologizer", "trainable_lemmatizer", "parser"]
        init_config(lang=language, pipeline=parts).to_disk(folder / "config.cfg")
        train(folder / "config.cfg", folder / "out", overrides=settings)
        shutil.copytree(folder / "out" / "model-best", output, dirs_exist_ok=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
