"""The prompt and the stepper, driven through a real pseudo-terminal."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

import trashgolf as tg
from support import COMMAND

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")

ASKED = r"\n(?:\x1b\[[0-9;?]*[a-z])*\S+> "
LOWS = "Ac 2c 3c Ad 2d 3d"


class Terminal:
    def __init__(self, line, *words, **settings):
        import pexpect
        import pyte

        self._eof = pexpect.EOF
        self._child = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *line.split(), *words],
            env=os.environ | {"TRASHGOLF_PACE": "0"} | settings,
            dimensions=(50, 80),
            encoding="utf-8",
            timeout=60,
        )
        self._child.delaybeforesend = None
        self.screen = pyte.Screen(80, 50)
        self._stream = pyte.Stream(self.screen)
        self.raw = ""

    def read(self, until=ASKED):
        """The text up to the pattern or the end, without its escape codes."""
        self.has_ended = self._child.expect([until, self._eof]) == 1
        raw = self._child.before + ("" if self.has_ended else self._child.after)
        self.raw += raw
        self._stream.feed(raw)
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", raw)

    def press(self, keys, until=ASKED):
        self._child.send(keys)
        return self.read(until)

    def type(self, line):
        return self.press(line + "\r")

    def close(self):
        self._child.close(force=True)

    @property
    def status(self):
        self._child.wait()
        return self._child.exitstatus

    @property
    def shown(self):
        return "\n".join(line.rstrip() for line in self.screen.display).strip()


@pytest.fixture
def run(folder):
    """Start a command in a terminal that is closed after the test."""
    with ExitStack() as terminals:
        yield lambda *line, **settings: terminals.enter_context(
            closing(Terminal(*line, **settings))
        )


@pytest.mark.slow
def test_a_first_game(snapshot, run):
    terminal = run("play golf -p Ann=human --vs greedy --seed 7 -o g.jsonl")
    told = terminal.read()
    for line in ("help", "1", "1", "flip 2", "darw", "D", "hint", "stop", "score", "x", "quit"):
        told += terminal.type(line)
    assert told == snapshot
    assert terminal.status == 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["golf", "trash -r size=2", "garbage -r size=3"])
def test_a_game_can_be_played_to_its_end_by_the_keys_on_offer(game, tmp_path, run):
    terminal = run(f"play {game} --vs expert --seed 1 -r rounds=2")
    told = terminal.read()
    while not terminal.has_ended:
        key = re.findall(r"\[(\w+)[^\]]*\]", told)[-1]
        told = terminal.type("" if "Play on?" in told else key)
        assert "Cannot" not in told
    (saved,) = (tmp_path / "data" / "trashgolf").iterdir()
    assert tg.validate(saved)
    assert terminal.status == 0
    assert re.search("wins|share the win", told)


@pytest.mark.slow
@pytest.mark.parametrize(("keys", "status"), [("quit\r", 0), ("\x04", 0), ("\x03", 130)])
def test_leaving_and_going_on(keys, status, run):
    terminal = run("play golf --vs greedy")
    terminal.read()
    terminal.type("1")
    assert "To go on: trashgolf play --resume " in terminal.press(keys)
    assert terminal.status == status
    again = run("play --continue")
    assert "Turn up 1 more of your cards" in again.read()
    again.type("resign")
    assert "P0 resigns. P1 wins." in again.type("y")


def test_a_round_ends_with_its_working_and_a_question(run):
    terminal = run("play golf --vs random --seed 2 -r rounds=9 -o g.jsonl --stack", LOWS)
    terminal.read()
    for slot in "123456":
        told = terminal.type(slot)
        assert ("Slot 6 is your last face down" in told) == (slot == "5")
    assert "P0  A A cancel, 2 2 cancel, 3 3 cancel = 0" in told
    assert "╔═══╗╔═══╗" in told
    assert "Play on?" in told
    assert "Round 2" not in told
    assert "The table agrees to stop. P0 wins." in terminal.type("n")
    assert tg.validate("g.jsonl")


SECRETS = "Ac 2c 3d 4d 5c 6c 7h 8h Qc 9s"


def test_a_peek_is_shown_once(run):
    terminal = run("play golf --preset four-card --vs greedy --stack", SECRETS)
    assert "3♦" not in terminal.read()
    assert "P0 peeks at slots 3 and 4: 3♦ and 4♦." in terminal.type("")
    assert "knock to go out [k]" in terminal.type("")
    assert "3♦" not in terminal.shown and "7♥" not in terminal.raw


def test_known_cards_can_be_kept_on_show(run):
    terminal = run("play golf --preset four-card --vs greedy --show-known --stack", SECRETS)
    assert "┆ 3♦┆┆ 4♦┆" in terminal.read() and "7♥" not in terminal.raw


def test_people_at_one_keyboard_see_only_their_own_cards(run):
    def secrets_after(line):
        terminal.type(line)
        return [card for card in ("3♦", "7♥", "9♠") if card in terminal.shown]

    terminal = run("play golf --preset four-card -p Ann=human -p Bob=human --stack", SECRETS)
    assert "Pass to Ann." in terminal.read()
    assert [secrets_after("") for _ in range(5)] == [["3♦"], [], ["7♥"], [], []]
    assert (secrets_after("d"), secrets_after("1")) == (["9♠"], [])
    assert (
        "Ann puts a card face down in slot 1" in terminal.shown and "Pass to Bob." in terminal.shown
    )
    assert secrets_after("") == []


@pytest.mark.slow
def test_a_key_typed_during_a_pause_is_nobodys_move(run):
    line = "play trash -p Mum=human -p Kid=human --seed 11 -o g.jsonl"
    terminal = run(line, TRASHGOLF_PACE="0.3")
    terminal.read()
    terminal.press("t\r", until="takes")
    assert terminal.type("d").endswith("Kid> ")
    terminal.type("quit")
    assert tg.load("g.jsonl").view(1).phase == "start" and tg.load("g.jsonl").player == 1


def test_lines_can_be_edited_completed_and_recalled(run):
    terminal = run("play golf --vs greedy --seed 7")
    terminal.read()
    assert "flips slot 2" in terminal.press("flip 1\x7f2\r")
    assert "slot 2 is already face up" in terminal.press("\x1b[A\r")
    assert "The deal." in terminal.press("ru\t\r")


@pytest.mark.slow
def test_hidden_cards_change_nothing_on_the_screen(run):
    def screens(seed, hidden):
        mine, theirs, drawn = hidden.split(" / ")
        stack = f"Kc 9c {mine} Ac Ad {theirs} Qh {drawn}"
        terminal = run(f"play golf --vs greedy -o g --force --seed {seed} --stack", stack)
        terminal.read()
        for line in ("1", "2", "hint", "flip 1", "place 9", "table", "score", "rules", "quit"):
            terminal.type(line)
        return terminal.raw

    first = screens("one", "2c 3c 4c 5c / 6c 7c 8c Tc / Jc")
    assert "Q♥" in first
    assert screens("two", "Jk Js 4d 5h / 6s Kh 2d Td / 3s") == first


@pytest.mark.slow
@pytest.mark.parametrize("game", ["golf -r columns=5 -r rows=3 -r decks=4", "trash", "garbage"])
def test_twelve_players_fit_in_80_columns(game, run):
    from rich.cells import cell_len

    seats = [f"--vs={'李' * 30}{seat}=greedy" for seat in range(11)]
    terminal = run(f"play {game} --seed 1", *seats)
    told = terminal.read()
    assert told.count("of 10 to go" if game == "trash" else "total ") >= 12
    assert max(map(cell_len, told.splitlines())) <= 80


def test_colour_and_its_absence(run):
    coloured = run("play golf --vs greedy --seed 7 --stack", "Ah")
    plain = run("play golf --vs greedy --seed 7 --stack", "Ah", NO_COLOR="1", LC_ALL="C")
    for terminal in (coloured, plain):
        terminal.read()
        terminal.type("1")
    cells = (cell for row in coloured.screen.buffer.values() for cell in row.values())
    assert {cell.fg for cell in cells if cell.data == "♥"} == {"red"}
    assert plain.raw.isascii()
    assert not re.search(r"\x1b\[[0-9;]*m", plain.raw)
    assert "| Ah|" in plain.shown


def test_bots_are_paced_until_fast_is_typed(cli, monkeypatch):
    from trashgolf_cli.commands import play
    from trashgolf_cli.terminal import prompt

    def pauses_after(typed, option=""):
        pauses = []
        monkeypatch.setattr(prompt, "time", SimpleNamespace(sleep=pauses.append))
        cli(f"play golf --vs greedy --seed 7 {option}", stdin=typed + b"1\n2\n3\n")
        return pauses

    monkeypatch.setattr(play, "read_script", lambda *_, **__: None)
    assert max(pauses_after(b"")) == 0.5
    assert pauses_after(b"fast\n") == pauses_after(b"", "--pace 0") == []


@pytest.mark.slow
def test_stepping_through_a_replay(examples, run):
    terminal = run("replay replays/golf-nine-holes.jsonl --step")
    terminal.read("q: quit")
    game = tg.load("replays/golf-nine-holes.jsonl")
    places = []
    for key in ("n", "\x1b[C", "\x1b[D", "]", "[", "G", "n", "g", "p"):
        terminal.press(key, until="q: quit")
        places.append(
            tuple(map(int, re.match(r"Round (\d+), action (\d+)", terminal.shown).groups()))
        )
    end = (9, game.action_count)
    assert places[3][0] == 2
    assert places == [(1, 1), (1, 2), (1, 1), places[3], (1, 0), end, end, (1, 0), (1, 0)]
    terminal.press("q")
    assert terminal.status == 0


def test_stepping_loses_no_key_that_is_pressed_while_it_draws(examples, run):
    terminal = run("replay replays/golf-nine-holes.jsonl --step")
    terminal.press("\x1b[C" * 15, until="action 15 of")
    terminal.press("n" * 5, until="action 20 of")
    terminal.press("\x04")
    assert terminal.status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "label"),
    [("simulate golf -p random -p random", "Playing"), ("analyze replays/golf.jsonl", "Analysing")],
)
def test_long_work_has_a_progress_bar_that_clears(line, label, examples, run):
    terminal = run(line)
    assert label in terminal.read()
    assert label not in terminal.shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("s", "serve score simulate schema"),
        ("play g", "golf garbage"),
        ("play golf --vs e", "expert exec:"),
        ("play trash --preset ", "classic"),
        ("rules golf -r flip_", "flip_after_discard= flip_without_draw="),
        ("export x --table r", "rounds"),
    ],
)
def test_shell_completion(typed, offered, needs, folder):
    script = (
        'eval "$(_TRASHGOLF_COMPLETE=source_bash trashgolf)"; COMP_WORDS=("$@"); '
        'COMP_CWORD=$(($# - 1)); _trashgolf_completion trashgolf; echo "${COMPREPLY[*]}"'
    )
    words = ["trashgolf", *typed.split(" ")]
    printed = subprocess.check_output([needs("bash"), "-c", script, "-", *words], text=True)
    assert printed.split() == offered.split()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "seated"),
    [
        ("", "P0 (you), P1 (greedy)"),
        ("-p Ann", "Ann (you), P1 (greedy)"),
        ("-p Ann -p Bob", "Ann (human), Bob (human)"),
        ("-n 2", "P0 (human), P1 (human)"),
    ],
)
def test_a_person_alone_gets_an_opponent(options, seated, folder):
    with closing(Terminal(f"play golf {options}")) as terminal:
        opening = terminal.read()
    assert f"At the table: {seated}." in opening
    assert ("--vs expert" in opening) == ("greedy" in seated)
