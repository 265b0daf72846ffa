"""A legal game must also be the game that was agreed on."""

import csv
from pathlib import Path

import pytest

import trashgolf as tg
from support import GOLF, jsonl, records

LEAGUE = "--game golf --preset classic -r rounds=2 --seed week --played-out"
RULES = ["classic", {"rounds": 2}]


def entry(name="golf", players=2, ending=None, **options):
    game = tg.new_game(name, players=players, **{"seed": "week", "rules": RULES, **options})
    with tg.Table(game, ["greedy"] * players) as table:
        for _ in table.steps():
            if ending and game.round == 2:
                break
    if ending:
        ending(game)
    return game


FORGERIES = {
    "the game is trash, not golf": {"name": "trash"},
    'the seed is "other", not "week"': {"seed": "other"},
    "by the header's stack": {"stack": [[], ["Kc"]]},
    "by the header's restack": {"restack": [[["Kc"]]]},
    "max_turns=999, not preset classic with rounds=2; they differ in max_turns": {
        "rules": [*RULES, {"max_turns": 999}]
    },
    "they differ in points.2": {"rules": [*RULES, {"points.2": 2}]},
    "the game was stopped": {"ending": tg.Game.stop},
    "P1 forfeited (timeout)": {"ending": lambda game: game.forfeit(1, "timeout")},
}


@pytest.mark.parametrize("cause", FORGERIES)
def test_other_terms_are_named(cause, cli):
    game = entry(**FORGERIES[cause])
    game.save("forged.jsonl")
    entry().save("honest.jsonl")
    entry(players=5).save("honest-five.jsonl")  # whose default has two packs
    assert cli("validate .").status == 0
    result = cli(f"validate . {LEAGUE}")
    assert (result.status, result.out.splitlines()[-1]) == (1, "3 games: 2 valid, 1 invalid")
    line = len(game.events) if "ending" in FORGERIES[cause] else 1
    assert f"forged.jsonl:{line}: terms: " in result.out and cause in result.out
    terms = {"game": "golf", "rules": RULES, "seed": "week", "played_out": True}
    (report,) = tg.validate("forged.jsonl", **terms)
    assert (report.status, report.error.code, report.digest) == ("invalid", "terms", None)
    assert cli(f"validate forged.jsonl {LEAGUE} --json").json["error"] == report.error.to_dict()


def test_workers_and_seat_logs_check_the_terms_too():
    data = entry().dumps() + entry(seed="other").dumps()
    assert [r.status for r in tg.validate(data, seed="week", jobs=2)] == ["valid", "invalid"]
    assert not tg.validate(entry().dumps(), seat_logs=[entry().seat_log(0)], seed="other")


def test_each_term_stands_alone():
    stacked, plain = entry(stack="Kc"), tg.load(GOLF)
    assert tg.validate(stacked.dumps(), game="golf", rules=RULES, commit=stacked.commit.upper())
    assert not tg.validate(stacked.dumps(), no_stack=True)
    assert not tg.validate(stacked.dumps(), commit=plain.commit)
    assert tg.validate(GOLF, rules={}) and not tg.validate(entry().dumps(), rules={})
    assert tg.validate(entry(seed=7).dumps(), seed=7)


def test_without_a_game_the_rules_are_read_for_each(cli):
    tg.play("trash", ["greedy"] * 2, rules={"size": 2}).save("trash.jsonl")
    Path("golf.jsonl").write_bytes(GOLF)
    result = cli("validate . --rules-file - --json", stdin=b"size = 2")
    assert [line["status"] for line in result.json_lines] == ["invalid", "valid"]


@pytest.mark.parametrize(
    "terms",
    ["--preset clasic", "-r round=2", "-r size=99", "--commit 12", "--game glof", "--seed ''"],
)
def test_terms_that_no_game_could_keep_are_a_wrong_call(terms, cli):
    Path("g.jsonl").write_bytes(GOLF)
    assert cli(f"validate g.jsonl {terms}").status == 2


def test_the_json_says_what_was_played(cli):
    game = entry()
    Path("g.jsonl").write_bytes(game.dumps() + jsonl(records(game.dumps())[:-1]))
    whole, cut = cli("validate g.jsonl --json").json_lines
    facts = {"game": "golf", "players": ["P0", "P1"], "totals": [*game.totals]}
    assert (
        whole.items() >= {**facts, "seed": "week", "rules": "preset classic with rounds=2"}.items()
    )
    assert cut.items() >= {**facts, "seed": None}.items()


@pytest.mark.parametrize("line", ["validate .", "score .", "score . --standings --json"])
def test_every_stack_is_reported(line, cli):
    for number in range(14):
        entry(seed=number, stack="Kc" * (number >= 7)).save(f"{number:02}.jsonl")
    result = cli(line)
    assert (result.out + result.err).count("the deck was stacked") == 7


def test_standings_keep_other_rules_apart_but_not_other_table_sizes():
    standings = tg.Standings()
    for game in (entry(), entry(players=5), entry(rules=[*RULES, {"points.K": -9}]), tg.load(GOLF)):
        standings.add(game)
    standings.add_scorecard("golf", tg.score_sheet("golf", b"Ann=3\nBob=5\n" * 9, rules="classic"))
    assert standings.games == {
        "golf (preset classic with rounds=2)": 2,
        "golf (preset classic with rounds=2 points.K=-9)": 1,
        "golf": 1,
        "golf (preset classic)": 1,
    }


def test_export_goes_on_past_a_bad_game(cli):
    Path("a.jsonl").write_bytes(GOLF.replace(b'"player":0', b'"player":1', 1) + GOLF)
    Path("b.jsonl").write_bytes(b"?\n")
    Path("c.jsonl").write_bytes(GOLF)
    result = cli("export . --table games -o games.csv")
    assert (result.status, result.err.count("error: ")) == (1, 2)
    rows = csv.DictReader(Path("games.csv").read_text().splitlines())
    assert [row["path"] for row in rows] == ["a.jsonl", "c.jsonl"]
