import io
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

import trashgolf as tg
from support import played, stacked


@pytest.fixture(scope="module")
def replays():
    out, rules = io.BytesIO(), {"columns": 2, "flips": 1, "max_turns": 8}
    tg.league("golf", ["random"] * 3, names=["A", "B", "C"], games=2, seed=1, rules=rules, out=out)
    return out.getvalue()


def test_the_figures_are_those_of_each_games_analysis(replays):
    games = [saved for saved in tg.read_games(replays) if "A" in saved.game.players]
    mine = [
        decision
        for saved in games
        for decision in tg.analyze(saved).decisions
        if saved.game.players[decision.player] == "A"
    ]
    told = []
    losses = tg.analyze_player([replays], "A", top=1, progress=lambda *news: told.append(news))
    assert (losses.games, losses.rounds, losses.choices) == (4, 4, len(mine))
    assert losses.loss == pytest.approx(sum(decision.loss for decision in mine))
    assert losses.loss_per_round == pytest.approx(sum(kind.loss for kind in losses.kinds) / 4)
    assert sum(kind.marked for kind in losses.kinds) == sum(bool(d.mark) for d in mine)
    assert [c.decision for c in losses.worst] == [max(mine, key=lambda decision: decision.loss)]
    assert told[-1] == (6, 6)


@pytest.mark.parametrize(
    ("piles", "moves", "kind"),
    [
        ("Jk 5", "draw", "draw-or-take"),
        ("Q Jk", "draw, discard", "keep-or-discard"),
        ("Jk 5", "take, place 1", "which-slot"),
        ("Q Jk", "draw, place 4", "when-to-go-out"),
    ],
)
def test_kinds_of_choice(piles, moves, kind):
    game = stacked("golf", ["A J / T 9", "K K / K 2"], piles, columns=2, flips=3, out_penalty=50)
    played(game, "flip 1, flip 2, flip 3, " * 2 + moves)
    kinds = {c.decision.played: c.kind for c in tg.analyze_player([game], game.players[0]).worst}
    assert kinds[moves.split(", ")[-1]] == kind


def test_workers_change_no_result(replays, monkeypatch):
    monkeypatch.setattr("trashgolf.analysis.losses._ACTIONS_PER_BATCH", 1)
    alone = tg.analyze_player([replays], "B")
    with ThreadPoolExecutor(2) as threads:
        assert tg.analyze_player([replays], "B", executor=threads) == alone
    assert tg.analyze_player([replays], "B", jobs=2) == alone


def test_the_printed_command_opens_the_position_though_a_game_is_invalid(replays, cli, folder):
    name = "-it's $(a) b.jsonl"
    (folder / name).write_bytes(b"?\n" + replays)
    run = cli(f"analyze --player C --json -- {shlex.quote(name)}")
    fault, losses = run.json_lines
    assert (run.status, fault["error"]["line"], len(losses["worst"])) == (1, 1, 3)
    text = cli(f"analyze --player C -- {shlex.quote(name)}").out
    for choice in losses["worst"]:
        assert f"To open it: {choice['command']}\n" in text
        opening = choice["command"].removeprefix("trashgolf ")
        game = tg.load(cli(opening.partition(" --seat")[0] + " --json").out.encode())
        assert game.view(game.player).to_dict() == choice["view"]
        assert (game.players[game.player], cli(opening).status) == ("C", 0)


def test_the_json_has_the_fields_that_scripts_read(replays, cli):
    losses = cli("analyze - --player A --json", stdin=replays).json
    assert losses.keys() >= {"player", "games", "rounds", "choices", "loss", "loss_per_round"}
    kind, worst = losses["kinds"][0], losses["worst"][0]
    assert kind.keys() >= {"kind", "loss", "loss_per_round", "share", "choices", "marked"}
    assert worst.keys() >= {"path", "index", "kind", "players", "decision", "view", "command"}


def test_a_stream_has_no_command_to_open_it(replays, cli):
    losses = cli("analyze - --player A --top 1 --json", stdin=replays).json
    assert [choice["command"] for choice in losses["worst"]] == [None]


def test_games_that_are_all_left_out_are_not_called_a_misspelt_name(replays):
    with pytest.raises(tg.InvalidArgument, match='include refused every game of "A"'):
        tg.analyze_player([replays], "A", include=lambda game: False)


def test_the_library_raises_a_fault_unless_it_is_asked_to_go_on(replays):
    with pytest.raises(tg.ReplayError):
        tg.analyze_player([b"?\n", replays], "A")
    with pytest.raises(tg.InvalidArgument, match="is a list"):
        tg.analyze_player(replays, "A")
