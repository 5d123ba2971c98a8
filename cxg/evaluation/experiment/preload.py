"""Imported by the server that starts the workers, so that they need not each load all this."""

import gc
import sys

from cxg.english.tokenizer import import_spacy_without_torch
from cxg.english.words import lemma
from cxg.evaluation.experiment import tasks  # noqa: F401

if "multiprocessing.forkserver" in sys.orig_argv[-1]:  # and not a tool that imports every module
    gc.disable()
    import_spacy_without_torch()
    lemma("unheardofs", "NNS")  # a word that takes both the lemmatiser's tables and its model
    gc.freeze()
    gc.enable()
