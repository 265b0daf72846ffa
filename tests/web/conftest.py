import shutil
from functools import partial

import pytest

import trashgolf as tg


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("browser tests need Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def spare_pages():
    """A new page costs Chromium more than most tests do, so they are used again."""
    return []


@pytest.fixture
def blank_page(browser, spare_pages):
    """Get a page with cookies of its own. An error, dialog or request elsewhere fails the test."""
    used, trouble = [], []

    def get(own_address):
        page = spare_pages.pop() if spare_pages else browser.new_page(has_touch=True)
        page.emulate_media(reduced_motion="reduce", color_scheme="light")
        page.set_viewport_size({"width": 390, "height": 720})
        watchers = {
            "pageerror": lambda error: trouble.append(error),
            "dialog": lambda dialog: (trouble.append(dialog.message), dialog.dismiss()),
            "request": lambda sent: sent.url.startswith(own_address) or trouble.append(sent.url),
        }
        for event, watcher in watchers.items():
            page.on(event, watcher)
        used.append((page, watchers))
        return page

    yield get
    for page, watchers in used:
        for event, watcher in watchers.items():
            page.remove_listener(event, watcher)
        page.goto("about:blank")
        page.unroute_all()
        spare_pages.append(page)
    assert not trouble


@pytest.fixture
def serve(tmp_path):
    """Start a server on the test's one folder, having closed the one before."""
    for module in ("segno", "starlette", "uvicorn"):
        pytest.importorskip(module, reason="the server needs the web extra")
    running = []

    def start(**options):
        while running:
            running.pop().close()
        running.append(tg.Server(**{"port": 0, "pace": 0, "folder": tmp_path / "tables"} | options))
        return running[0]

    yield start
    for server in running:
        server.close()


@pytest.fixture
def deal(monkeypatch):
    """Fix the seed, and perhaps the top of the pack, of the games that a server deals."""
    new_game = tg.new_game

    def fix(seed="a seed that must stay secret", stack=None):
        monkeypatch.setattr(tg, "new_game", partial(new_game, seed=seed, stack=stack))

    fix()
    return fix
