import json
import os
import re
import shutil
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import Error, expect, sync_playwright

from hatlab.web.server import running

PATIENCE_SECONDS = 60
FILES = {
    "mine.py": "def guess(me):\n    return 0 if me.index == 0 else None\n",
    "grows.py": "def first(me, *, seat=0, all_in=False, path=''):\n"
    "    return 0 if all_in or me.index == seat else None\n",
    "three.toml": "players = 3\npassing = true\n",
    "saved.json": (Path(__file__).parents[1] / "hats/search/samples/slices.json").read_text(),
    "endless.py": (
        "import os, pathlib\n\n"
        "def guess(me):\n"
        "    pathlib.Path(__file__).with_name(f'{os.getpid()}.pid').touch()\n"
        "    while True:\n"
        "        pass\n"
    ),
    "odd.toml": (
        '# <i>Odd</i>\nplayers = 2\ncolors = ["<img src=x>", "<b>bold</b>"]\nhands = 1\npassing = true\n'
    ),
    "untrue.py": "import hatlab\n\ndialogue = hatlab.Dialogue([0, 1], [lambda n: n > 1, lambda n: n < 5])\n",
    "talk.py": (
        "from hatlab import Agent, Dialogue\n\n"
        "ann, bob = Agent('Ann', lambda world: world[0]), Agent('Bob', lambda world: world[1])\n"
        "worlds = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2)]\n"
        "dialogue = Dialogue(worlds, [ann.says(~ann.knows()), bob.says(bob.knows(~ann.knows()))])\n"
    ),
    "both.py": (
        "from collections import namedtuple\nfrom hatlab import Agent, Dialogue, Game\n\n"
        "game = Game(players=2)\nPet = namedtuple('Pet', 'kind age tame')\n"
        "ann = Agent('<i>Ann', lambda pet: pet.age)\n"
        "pets = [Pet('<b>cat', 1, True), Pet('dog', 2, False), Pet('rat', 2, True)]\n"
        "dialogue = Dialogue(pets, [ann.says(~ann.knows())])\n"
    ),
    "rash.py": (
        "from hatlab import DECLARE, Prisoner\n\n"
        "class Rash(Prisoner):\n"
        "    def visit(self, light, day, players):\n"
        "        return DECLARE\n"
    ),
}


@pytest.fixture(scope="module")
def served(request):
    """The files that the server is started with. A test module may have its own."""
    return getattr(request.module, "SERVED", FILES)


@pytest.fixture(scope="module")
def folder(served, tmp_path_factory):
    path = tmp_path_factory.mktemp("served")
    for name, text in served.items():
        (path / name).write_text(text)
    return path


@pytest.fixture(scope="module")
def address(served, folder):
    with running([folder / name for name in served], 0) as address:
        yield address


@pytest.fixture(scope="module")
def http(address):
    with httpx.Client(base_url=address, timeout=PATIENCE_SECONDS, trust_env=False) as client:
        yield client


@pytest.fixture
def ask(http):
    """The last line of a reply: `{"answer": ...}` or `{"error": ...}`."""
    return lambda path, **request: json.loads(http.post(f"api/{path}", json=request).text.splitlines()[-1])


# Not for the whole session: while Playwright is open, no other test can run an event loop.
@pytest.fixture(scope="module")
def chromium():
    installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=installed)
        except Error:
            if os.environ.get("HATLAB_REQUIRE_BROWSER") == "1":
                raise
            pytest.skip("the browser tests were not run: install Chromium to run them")
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium, address):
    """Opens a page. Afterwards, it must have logged no error and asked nothing of any other server."""
    contexts, complaints = [], []

    def check_request(request):
        if not request.url.removeprefix("blob:").startswith(address):
            complaints.append(request.url)

    def open_page(path, width=1280, **options):
        viewport = {"width": width, "height": 900}
        contexts.append(chromium.new_context(viewport=viewport, reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", check_request)
        page.goto(path if path.startswith(address) else f"{address}#/{path}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def press():
    """Clicks the first button whose name begins with these whole words."""

    def click(page, name):
        page.get_by_role("button", name=re.compile(rf"^{re.escape(name)}(?![A-Za-z])")).first.click()

    return click
