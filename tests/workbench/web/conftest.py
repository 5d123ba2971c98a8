import json
import os
import shutil
import socket
from contextlib import ExitStack
from dataclasses import replace
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlencode

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import cxg
from cxg.backends import BackendSpec
from cxg.grammar.patch import with_patch
from cxg.workbench.corpora import Corpus
from cxg.workbench.patch_file import PatchFile
from cxg.workbench.web.app import create_app
from cxg.workbench.web.guard import Hosts
from cxg.workbench.workspace import Workspace

CHROMIUM_FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--disable-gpu", "--no-first-run"),
]
FIREFOX = os.environ.get("CXG_FIREFOX")  # a stock one, to use in place of Chromium
PATIENCE = int(os.environ.get("CXG_PATIENCE", "120"))  # seconds, for a busy machine


class Client:
    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}/"

    def send(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        response = connection.getresponse()
        content = response.read()
        connection.close()
        return response, content

    def __call__(self, route, body=None, status=200, **headers):
        method, body = ("GET", None) if body is None else ("POST", json.dumps(body))
        response, content = self.send(method, f"/api/{route}", body, **headers)
        assert response.status == status, content
        return json.loads(content)


@pytest.fixture(scope="session")
def client_of():
    return Client


@pytest.fixture(scope="session")
def serve():
    """Serves a workspace on a real socket, until the tests end."""

    def start(workspace, review=None):
        listener = running.enter_context(socket.create_server(("127.0.0.1", 0)))
        app = create_app(workspace, Hosts(), review)
        config = uvicorn.Config(app, log_config=None, ws="none")
        server = uvicorn.Server(config)
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        running.callback(thread.join)
        running.callback(setattr, server, "should_exit", True)
        client = Client(listener.getsockname()[1])
        client.state = app.state
        return client

    with ExitStack() as running:
        yield start


@pytest.fixture(scope="session")
def toy_grammar(toy_corpus):
    return cxg.learn(toy_corpus, constructions="whole").grammar


@pytest.fixture(scope="session")
def toy(serve, toy_grammar, toy_corpus, tmp_path_factory):
    """The toy grammar and corpus, where gold now calls ARG3 what the grammar learned as ARG2."""

    def relabelled(frame):
        roles = [replace(r, label=r.label.replace("ARG2", "ARG3")) for r in frame.roles]
        return replace(frame, roles=tuple(roles))

    golds = [replace(g, frames=tuple(map(relabelled, g))) for g in cxg.read_corpus(toy_corpus)]
    absent = BackendSpec(backend="neural", model=str(tmp_path_factory.mktemp("no") / "model"))
    comprehender = cxg.Comprehender(toy_grammar, parser="gold")
    return serve(Workspace(comprehender, "toy", corpora=[Corpus("toy", golds)], neural=absent))


@pytest.fixture
def start(serve, toy_grammar, toy_corpus):
    """Serves the toy grammar under a patch file, as `cxg serve --patch` does."""

    def started(path, stopped=None):
        """With the client of a server that is `stopped` first, it starts again at that address."""
        if stopped:
            stopped.state.workspace.editor.close()
        file = PatchFile(str(path))
        comprehender = cxg.Comprehender(with_patch(toy_grammar, file.text, path))
        corpus = Corpus("toy", list(cxg.read_corpus(toy_corpus)))
        workspace = Workspace(comprehender, corpora=[corpus], patch=(toy_grammar, file))
        if stopped:
            stopped.state.workspace = workspace
        return stopped or serve(workspace)

    return started


@pytest.fixture(scope="session")
def english(serve, bundled, dev):
    return serve(Workspace(bundled, corpora=[Corpus("dev", dev)]))


@pytest.fixture(scope="session")
def browser():
    path = FIREFOX or os.environ.get("CXG_CHROMIUM") or shutil.which("chromium")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        if not (
            path or os.environ.get("CI") or os.path.exists(playwright.chromium.executable_path)
        ):
            pytest.skip("install Chromium, or run: playwright install chromium")
        if FIREFOX:
            yield playwright.firefox.launch(executable_path=path, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    """A page that fails its test on a console error, a dialog, or a request to another host."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(PATIENCE * 1000)
    problems = page.problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or problems.append(r.url))
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def visit(page):
    """Opens a view, and waits until it is drawn. With `refused`, the server may refuse."""

    def go(client, view, refused=False, **params):
        page.evaluate("document.querySelector('main')?.setAttribute('aria-busy', true)")
        page.goto(f"{client.url}#/{view}?{urlencode(params)}")
        page.wait_for_selector("main[aria-busy=false]")
        if refused:  # Chromium logs each refusal
            page.problems[:] = [each for each in page.problems if "status of 4" not in each]

    return go
