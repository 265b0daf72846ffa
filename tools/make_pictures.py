"""Make the README's two pictures from real games. It needs Chromium, and the `ci` group.

python tools/make_pictures.py
"""

import os
import shutil
import sys
import tempfile
from html import escape
from pathlib import Path

import pexpect
import pyte
from playwright.sync_api import Page, sync_playwright

import trashgolf as tg

ROOT = Path(__file__).parent.parent
COLUMNS, LINES = 80, 22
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
    page.locator("#costliest li").first.click()
    page.screenshot(path=ROOT / "docs" / "viewer.png")


if __name__ == "__main__":
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        photograph_terminal(browser.new_page())
        photograph_viewer(browser.new_page(viewport={"width": 1080, "height": 770}))
