"""Take the workbench's screenshots, and time a lesson in the page: python docs/screenshots.py"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).resolve().with_name("images")
RECIPE = "Beat the eggs until pale. Fold in the flour with a metal spoon. Bake for an hour."


def drawn(page):
    """Wait until the view is whole."""
    page.wait_for_timeout(300)
    page.wait_for_selector("main[aria-busy=false]")


def teach(page, url):
    """Give "run" another sense, which changes sentences of the corpus."""
    page.goto(f"{url}#/teach?{urlencode({'text': 'They run the whole route.', 'word': 1})}")
    drawn(page)
    page.get_by_role("navigation", name="Senses").get_by_role("link", name="run.02").click()
    drawn(page)
    start = time.perf_counter()
    page.get_by_role("button", name="Teach this").click()
    page.wait_for_selector(".pending pre")
    print(f"the lesson shows after {time.perf_counter() - start:.2f} s")
    page.wait_for_selector(".effect h3")
    print(f"its effect on EWT dev after {time.perf_counter() - start:.2f} s")


def review(page, url):
    """Choose the sense of cooking, and make the most doubtful role a modifier of manner."""
    page.goto(f"{url}#/review?sentence=1&word=0")
    drawn(page)
    page.get_by_role("link", name="fold.01").click()
    drawn(page)
    page.keyboard.press("m")
    page.set_viewport_size({"width": 1280, "height": 790})
    page.screenshot(path=IMAGES / "review.png")


scratch = TemporaryDirectory()
os.chdir(scratch.name)
Path("ewt").symlink_to(Path(os.environ["CXG_CORPORA"], "ewt"))
Path("recipes.txt").write_text(RECIPE)
command = [sys.executable, "-m", "cxg", "serve", "--port", "0", "--corpus", "ewt/dev.gold_conll.xz"]
command += ["--review", "recipes.txt"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as p:
    try:
        url = server.stdout.readline().split()[-1]
        browser = p.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        text = "The board persuaded Sarah to sell the company."
        page.goto(f"{url}#/comprehend?{urlencode({'text': text, 'word': 2})}")
        drawn(page)
        page.screenshot(path=IMAGES / "workbench.png")
        teach(page, url)
        drawn(page)
        page.screenshot(path=IMAGES / "teach.png", full_page=True)
        review(page, url)
    finally:
        server.terminate()
