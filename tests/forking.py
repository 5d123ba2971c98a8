"""Runs each command that conftest.py sends in a fork of itself.

A command spends seconds on its imports, and on loading tables and the bundled grammar. Here that
happens only once.
"""

import atexit
import gc
import json
import os
import runpy
import socket
import sys
import traceback
from importlib import import_module

MODULES = """
    rich.progress rich.table scipy.optimize scipy.stats typer cxg.parser.bundled
    cxg.batch.cluster cxg.batch.running cxg.evaluation.experiment.report cxg.formulation.formulator
    cxg.learning.continuing.run cxg.learning.teaching cxg.workbench.checking cxg.workbench.search
"""


def run(arguments, folder, environment, files):
    for number, file in enumerate(files):
        os.dup2(file, number)
    sys.stdin = sys.__stdin__ = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:], sys.path[0], status = arguments, folder, 0
    try:
        runpy.run_module("cxg", run_name="__main__", alter_sys=True)
    except SystemExit as end:
        status = end.code or 0
    except BaseException:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def preload():
    for module in MODULES.split():
        import_module(module)
    from cxg.english.language import as_foreign
    from cxg.english.text import tokenise
    from cxg.english.words import lemma
    from cxg.grammar import storage

    lemma("unheardofs", "NNS")
    as_foreign(tokenise("Der Hund hat den Mann nicht gebissen, weil er schon satt war."))
    load, ready = storage.load, {storage.BUNDLED_GRAMMAR: storage.load(storage.BUNDLED_GRAMMAR)}
    storage.load = lambda path: ready.pop(path, None) or load(path)  # no two callers share one


def serve(connection):
    preload()
    gc.freeze()
    while True:
        request, files, _, _ = socket.recv_fds(connection, 1 << 20, 3)
        if not request:
            return
        while not request.endswith(b"\n"):
            request += connection.recv(1 << 20)
        if not (child := os.fork()):
            run(*json.loads(request), files)
        for file in files:
            os.close(file)
        connection.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
