"""Runs each command that conftest.py sends in a fork of itself.

Importing spaCy takes seconds, more so with torch. Here that happens only once.
"""

import atexit
import gc
import json
import os
import runpy
import socket
import sys
import traceback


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


def serve(connection):
    import lemminflect  # noqa: F401
    import spacy.lang.en  # noqa: F401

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
