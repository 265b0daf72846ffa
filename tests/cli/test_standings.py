import trashgolf as tg


def standings(cli, *games):
    printed = cli("score -", stdin=b"".join(game.dumps() for game in games)).out
    return [" ".join(line.split()) for line in printed[printed.index("Standings") :].splitlines()]


def finished(name, **rules):
    return tg.play(name, ["greedy", "random"], names=["Ann", "Bob"], seed=1, rules=rules)


def resigned(*names):
    game = tg.new_game("golf", players=names)
    game.forfeit(0)
    return game


def test_resigning_at_once_does_not_beat_losing_honestly(cli):
    lost = finished("golf")
    assert lost.winners == (0,) and lost.totals[1] > 0
    rows = standings(cli, resigned("Aaron", "Ann"), lost)[2:]
    assert [row.split()[0] for row in rows] == ["Ann", "Bob", "Aaron"]


def test_a_copy_counts_once(cli):
    game = finished("golf")
    assert standings(cli, game, game) == [
        "Standings after 1 finished game of golf",
        "name games wins total",
        f"Ann 1 1 {game.totals[0]}",
        f"Bob 1 0 {game.totals[1]}",
        "Left out of the standings: 1 game already counted, as a copy counts once.",
    ]


def test_points_and_hand_sizes_are_kept_apart(cli):
    games = finished("golf"), finished("trash"), finished("trash", scoring="penalty", rounds=1)
    titles = [line.partition(" of ")[2] for line in standings(cli, *games) if "after 1" in line]
    assert titles == ["golf", "trash", "trash (rounds=1 scoring=penalty)"]


def test_an_early_resignation_counts_only_where_it_leaves_one_winner(cli):
    lines = standings(cli, resigned("Ann", "Bob", "Cy"), resigned("Ann", "Bob"))
    assert lines[2:4] == ["Bob 1 1 0", "Ann 1 0 0"]
    assert lines[4].startswith("Left out of the standings: 1 game of three or more")


def records(*sheets, games=()):
    table = tg.Standings()
    for sheet in sheets:
        table.add_scorecard("golf", tg.score_sheet("golf", sheet.encode()))
    for game in games:
        table.add(game)
    return [(row.name, row.games, row.wins) for row in table.tables()["golf"]]


def test_spellings_of_a_name_are_one_person():
    rows = records("Zoë=1\nBob=2", games=[resigned("bob", " ZOE\u0308 ")])
    assert rows == [("Zoë", 2, 2), ("Bob", 2, 0)]


def test_spellings_that_sit_in_one_game_are_two_people():
    rows = records("sam=1\nBob=2", games=[resigned("Sam", "sam")])
    assert rows == [("sam", 2, 2), ("Bob", 1, 0), ("Sam", 1, 0)]


def test_an_evening_that_nobody_won():
    assert records("Ann,Bob\n-,5\n1,-") == [("Ann", 1, 0), ("Bob", 1, 0)]


def test_only_the_standings(cli):
    game = finished("golf")
    replays = game.dumps() * 2 + tg.new_game("golf").dumps()
    lines = cli("score - --standings", stdin=replays).out.splitlines()
    assert [" ".join(line.split()) for line in lines[:-1]] == standings(cli, game, game)
    assert lines[-1] == "Left out of the standings: 1 game not played to the end."
    run = cli("score - --standings --json", stdin=replays + b'{"type":"header"}\n')
    assert (run.status, run.json_lines[0]["error"]["code"]) == (1, "schema")
    assert run.json_lines[1] == {
        "standings": [
            {"game": "golf", "name": "Ann", "games": 1, "wins": 1, "total": game.totals[0]},
            {"game": "golf", "name": "Bob", "games": 1, "wins": 0, "total": game.totals[1]},
        ],
        "games": {"golf": 1},
        "left_out": {"copy": 1, "unfinished": 1},
    }


def test_only_the_standings_of_a_sheet(cli):
    run = cli("score --game golf --sheet - --standings --json", stdin=b"Ann=3\nBob=2")
    assert [(row["name"], row["wins"]) for row in run.json["standings"]] == [("Bob", 1), ("Ann", 0)]
