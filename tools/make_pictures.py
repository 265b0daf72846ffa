"""Make the README's pictures from real games. It needs Chromium, `.[web]` and the `ci` group.

python tools/make_pictures.py
"""

import os
import shutil
import sys
import tempfile
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Literal

import pexpect
import pyte
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

import trashgolf as tg

ROOT = Path(__file__).parent.parent
COLUMNS, LINES = 80, 22
PHONE = ViewportSize(width=390, height=720)
PLAY = "play golf -p Ann=human --vs Bob=expert --vs Cy=greedy --seed 7 --pace 0"
TYPED = ("1", "2", "d", "x", "3", "hint")
COLOURS = {
    "black": "#16181b",
    "red": "#d3303b",
    "green": "#4cc47c",
    "brown": "#e6c85c",
    "blue": "#274a8a",
    "magenta": "#8b3fd0",
    "brightblue": "#5b86d6",
    "brightwhite": "#fff",
}


def played_screen(folder: str) -> pyte.Screen:
    screen = pyte.Screen(COLUMNS, LINES)
    stream = pyte.Stream(screen)
    settings = {"TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": ""}
    words = ["-m", "trashgolf_cli", *PLAY.split(), "-o", f"{folder}/game.jsonl"]
    with pexpect.spawn(
        sys.executable,
        words,
        env=os.environ | settings,
        dimensions=(LINES, COLUMNS),
        encoding="utf-8",
    ) as child:
        for line in (*TYPED, "quit"):
            child.expect("Ann> ")
            stream.feed(child.before + child.after)
            child.sendline(line)
    return screen


def as_html(screen: pyte.Screen) -> str:
    def cell(char: pyte.screens.Char) -> str:
        style = f"color:{COLOURS.get(char.fg, '#dde1e6')};background:{COLOURS.get(char.bg, 'none')}"
        weight = 700 if char.bold else 400
        return f'<span style="{style};font-weight:{weight}">{escape(char.data)}</span>'

    rows = ("".join(cell(screen.buffer[y][x]) for x in range(COLUMNS)) for y in range(LINES))
    look = "font:16px/18px 'DejaVu Sans Mono';background:#14171b;padding:16px;width:fit-content"
    return f'<pre style="{look}">' + "\n".join(rows) + "</pre>"


def photograph_terminal(page: Page) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page.set_content(as_html(played_screen(folder)))
    page.locator("pre").screenshot(path=ROOT / "docs" / "terminal.png")


def photograph_viewer(page: Page) -> None:
    page.set_content(tg.to_html(ROOT / "replays" / "golf.jsonl", analyze=True))
    page.locator("#costly-choices li").first.click()
    page.screenshot(path=ROOT / "docs" / "viewer.png")


def phone_at(browser: Browser, url: str, scheme: Literal["light", "dark"], game: str) -> Page:
    page = browser.new_page(viewport=PHONE, color_scheme=scheme, reduced_motion="reduce")
    page.goto(url)
    page.get_by_label("Your name").fill("Ann")
    page.locator(".tile", has_text=game).click()
    return page


def follow_hints(page: Page, until: str) -> None:
    page.get_by_role("button", name="Play").click()
    while not page.locator(until).count():
        page.keyboard.press("h")
        page.wait_for_timeout(200)
        cards = page.locator(".card.hint").all() or page.locator(".card.highlighted").all()
        for card in cards[:1]:
            card.dispatch_event("click")
        page.wait_for_timeout(300)


def photograph_phones(browser: Browser) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        tg.Server(port=0, folder=folder, pace=0) as server,
    ):
        home, golf = (phone_at(browser, server.url, "light", "Golf") for _ in range(2))
        golf.get_by_label("Bots").fill("2")
        follow_hints(
            golf, '.my-turn:has(#own-seat .up ~ .up):has(.up[data-spot="held"]:not(.back))'
        )
        trash = phone_at(browser, server.url, "dark", "Trash")
        follow_hints(trash, ".working")
        shots = [b64encode(phone.screenshot()).decode() for phone in (home, golf, trash)]
    look = "border:8px solid #222;border-radius:26px;margin:8px;vertical-align:top"
    phones = "".join(f'<img style="{look}" src="data:image/png;base64,{shot}">' for shot in shots)
    page = browser.new_page(viewport={"width": 1400, "height": 800})
    page.set_content(f'<div style="width:fit-content">{phones}</div>')
    page.locator("div").screenshot(path=ROOT / "docs" / "phones.png", omit_background=True)


if __name__ == "__main__":
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        photograph_terminal(browser.new_page())
        photograph_viewer(browser.new_page(viewport={"width": 1140, "height": 720}))
        photograph_phones(browser)
