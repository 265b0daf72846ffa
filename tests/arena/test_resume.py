import errno
import gzip
import os
import sys
from itertools import count
from pathlib import Path

import pytest

import trashgolf as tg
from processes import run

RULES = {"columns": 2, "flips": 0, "max_turns": 3}
GOLF = "golf -r columns=2 -r flips=0 -r max_turns=3"
RUN = f"simulate {GOLF} -p greedy -p random --games 12 --seed S --json"
DRAFT = ".0123abcd.partial"


def simulate(bots=("greedy", "random"), **options):
    return tg.simulate("golf", bots, **{"games": 12, "seed": "S", "rules": RULES, **options})


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def interrupt_at(games):
    def progress(done, total):
        if done >= games:
            raise KeyboardInterrupt

    return progress


def fails_on_a_high_card(view, rng):
    return view.legal[0] if not view.held or view.held[0] not in "TJQ" else 1 / 0


@pytest.mark.parametrize(("name", "ending"), [("a.jsonl", ""), ("a.gz", ""), ("a.gz", DRAFT)])
def test_a_file_cut_anywhere_ends_as_a_run_that_never_stopped(name, ending, folder):
    whole, data = simulate(out=name), Path(name).read_bytes()
    info = files()[f"{name}.run-info"]
    header = data.find(b'{"type":"header"', 1)
    for size in (
        0,
        1,
        9,
        header,
        header + 30,
        *range(200, len(data), len(data) // 4),
        -3,
        -1,
        None,
    ):
        os.unlink(name)
        Path(name + ending).write_bytes(data[:size])
        assert simulate(out=name, resume=True, overwrite=False) == whole
        assert files() == {name: data, f"{name}.run-info": info}


@pytest.mark.skipif(sys.platform == "win32", reason="it uses SIGKILL")
def test_after_a_real_kill(cli):
    Path("bot.py").write_text(
        "import glob, os\n"
        "def choose(view, rng):\n"
        "    if os.environ.get('DOOMED') and any(map(os.path.getsize, glob.glob('*.partial'))):\n"
        "        os.kill(os.getpid(), 9)\n"
        "    return view.legal[0]\n"
    )
    line = RUN.replace("greedy", "py:bot.py:choose")
    assert run(*line.split(), "-o", "a.gz", env=os.environ | {"DOOMED": "1"}).returncode == -9
    assert cli(f"{line} -o a.gz --resume")[1:3] == cli(f"{line} -o b.gz")[1:3]
    assert sorted(files()) == ["a.gz", "a.gz.run-info", "b.gz", "b.gz.run-info", "bot.py"]
    assert files()["a.gz"] == files()["b.gz"]


def test_the_furthest_draft_is_taken_and_another_runs_is_left(folder):
    whole = simulate(out="whole.gz", games=40)
    simulate(out="a.gz", games=2)
    for name, options in {"1": {"games": 4}, "2": {"games": 38}, "3": {"seed": "T"}}.items():
        simulate(out="b.gz", **options)
        os.rename("b.gz", f"a.gz.{name * 8}.partial")
    torn = Path("a.gz.22222222.partial")
    torn.write_bytes(torn.read_bytes()[:-8] + b"rubbish of an older ending")
    played = []
    assert (
        simulate(out="a.gz", games=40, resume=True, progress=lambda n, _: played.append(n)) == whole
    )
    assert played.count(38) == 1 and played[-1] == 40
    replays = [name for name in sorted(files()) if not name.endswith(".run-info")]
    assert replays == ["a.gz", "a.gz.33333333.partial", "whole.gz"]
    assert files()["a.gz"] == files()["whole.gz"]


def test_few_of_the_finished_deals_are_played_again(folder):
    calls = []

    def counting(view, rng):
        calls.append(1)
        return view.legal[0]

    simulate([counting, "random"], out="a", games=120)
    first, calls[:] = len(calls), []
    simulate([counting, "random"], out="a", games=120, resume=True)
    assert 0 < len(calls) < first / 5


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        f"simulate {GOLF} -p greedy -p random --sprt 8",
        f"simulate {GOLF} -p greedy -p random -p random --games 6 --fresh-deals",
        f"league {GOLF} -p greedy -p random -p random --games 4",
    ],
)
def test_with_no_file_yet_then_cut_with_other_workers_and_then_finished(line, cli):
    line += " --json -o a.jsonl --resume"
    whole, kept = cli(f"{line} --seed a/0"), files()
    Path("a.jsonl").write_bytes(kept["a.jsonl"][: len(kept["a.jsonl"]) * 2 // 3])
    for again in (cli(f"{line} -j 2"), cli(line)):
        assert (again[1:3], files()) == (whole[1:3], kept)
        assert "Resuming a.jsonl" in again.err and not whole.err


def test_failures_are_those_of_a_run_that_never_stopped(folder):
    bots, sentences = [fails_on_a_high_card, "random"], []
    whole = simulate(bots, games=40)
    with pytest.raises(tg.SimulationInterrupted) as stop:
        simulate(bots, games=40, out="a", progress=interrupt_at(30))
    assert len(stop.value.partial.failures) == 10 and "ZeroDivision" in whole.failures[9].trace
    assert simulate(bots, games=40, out="a", resume=True, on_failure=sentences.append) == whole
    assert tuple(sentences) == whole.failures


def test_a_bot_that_does_not_repeat_itself_can_go_on(folder):
    calls = count()

    def restless(view, rng):
        return view.legal[next(calls) ** 2 // 7 % len(view.legal)]

    simulate([restless, "random"], out="a", games=8)
    before = files()["a"]
    assert simulate([restless, "random"], out="a", resume=True).games == 12
    assert files()["a"].startswith(before)


@pytest.mark.parametrize("ending", ["", DRAFT])
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("--seed S", "--seed T", 'has the seed "S/0", not "T/0"'),
        ("flips=0", "flips=1", "has other rules (flips)"),
        (GOLF, "trash", "is golf, not trash"),
        ("-p greedy", "-p greedy=random", "has the entrants"),
        ("-p greedy -p random", "-p random -p greedy", "has the entrants"),
        ("--json", "--json --fresh-deals", "fresh or duplicate deals"),
        ("--games 12", "--games 8", "ends after 8 games, and the file has more"),
        ("--json", "--games 99 --sprt 9999 --json", "the same test as before"),
    ],
)
def test_another_run_is_refused_and_nothing_is_lost(old, new, cause, ending, cli):
    simulate(out="a" + ending, games=14 + 30 * ("sprt" in new))
    before, result = files(), cli(RUN.replace(old, new) + " -o a --resume --force")
    assert (result.status, files()) == (2, before)
    assert cause in result.json["error"]["message"]


def test_another_bot_of_the_same_name_is_refused(cli):
    for pick in (0, -1):
        Path(f"bot{pick}.py").write_text(f"def choose(view, rng): return view.legal[{pick}]")
    line = RUN.replace("greedy", "py:bot{}.py:choose") + " -o a --resume"
    cli(line.format(0))
    before, result = files(), cli(line.format(-1))
    assert (result.status, files(), "is another bot" in result.out) == (2, before, True)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"my notes",
        lambda data: data + b"my notes\n",
        lambda data: data.replace(b'"player":0', b'"player":1', 1),
        lambda data: data[: data.index(b'{"type":"game_end"')] + data,
        lambda data: gzip.compress(data) + b"my notes",
    ],
)
def test_a_file_that_is_more_than_torn_is_refused_by_its_line(spoil, cli):
    simulate(out="a")
    Path("a").write_bytes(spoil(files()["a"]))
    before, result = files(), cli(f"{RUN} -o a --resume")
    assert (result.status, files(), result.json["error"]["path"]) == (1, before, "a")
    assert result.json["error"]["line"]


def test_an_interrupt_or_a_full_disk_before_it_has_caught_up_loses_nothing(folder, monkeypatch):
    simulate(out="a")
    before = files()
    with pytest.raises(tg.SimulationInterrupted):
        simulate(out="a", games=20, resume=True, progress=interrupt_at(4))
    with monkeypatch.context() as patch, pytest.raises(OSError):
        # Some releases of filelock truncate their own empty file.
        patch.setattr(os, "ftruncate", lambda _, size: size and os.close(-1))
        simulate(out="a", games=20, resume=True)
    assert files() == before


@pytest.mark.parametrize("out", ["", "-o -"])
def test_it_needs_a_file(out, cli):
    result = cli(f"{RUN} --resume {out}")
    assert (result.status, "add -o FILE" in result.out + result.err) == (2, True)


def test_a_draft_that_is_damaged_in_the_middle_is_refused_and_kept(cli):
    simulate(out="a")
    lines = files()["a"].splitlines(keepends=True)
    Path("a").rename("a" + DRAFT).write_bytes(b"".join(lines[:-20] + lines[-19:]))
    before, result = files(), cli(f"{RUN} -o a --resume")
    assert (result.status, files()) == (1, before) and result.json["error"]["line"]


def test_a_mended_bot_does_not_inherit_its_forfeits(folder):
    simulate([lambda view, rng: 1 / 0, "random"], names=["a", "b"], out="a")
    with pytest.raises(tg.InvalidArgument, match="has been changed"):
        simulate(
            [lambda view, rng: view.legal[0], "random"], names=["a", "b"], out="a", resume=True
        )


def test_the_plot_is_drawn_again(cli):
    pytest.importorskip("matplotlib", reason="it needs the plot extra")
    Path("a.svg").write_text("so far")
    assert cli(f"{RUN} -o a --resume --plot a.svg").status == 0 and b"<svg" in files()["a.svg"]


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_finished_run_is_kept_if_it_cannot_be_renamed(is_resumed, folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EBUSY, "it is in use")

    if is_resumed:
        simulate(games=2, out="run.jsonl")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        with pytest.raises(OSError, match=r"it is in use; the output is in .*\.partial"):
            simulate(games=6, out="run.jsonl", resume=is_resumed)
    (draft,) = folder.glob("*.partial")
    kept = draft.read_bytes()
    assert (len(tg.validate(kept)), Path("run.jsonl").exists()) == (6, is_resumed)
    simulate(games=6, out="run.jsonl", resume=True)
    assert Path("run.jsonl").read_bytes() == kept and not draft.exists()
