"""One evening as people keep it, and what is warned of or refused."""

import gzip

import pytest

import trashgolf as tg

ACROSS = "Hole,Ann,Bob\n1,12,-3\n2,5,18\n3,0,9\n"
LINES = "Ann 12\nBob -3\n\nAnn 5\nBob 18\n\nAnn 0\nBob 9\n"
DOWN = "Ann,12,5,0\nBob,-3,18,9\n"
HOLES = [(1, 12, -3), (2, 5, 18), (3, 0, 9)]


def each_hole(pattern):
    return "".join(pattern.format(*hole) + "\n" for hole in HOLES)


def read(sheet, game="golf", **options):
    return tg.score_sheet(game, sheet.encode(), **options)


TITLES = [
    "Golf night",
    "Friday, June 14",
    "June 14\n",
    "14 June 2025",
    "2025-06-14 19:30",
    "Date: 14/06/2025\nTime: 7:30 pm\nPlace: the lake",
    "Golf night 2025",
    "Week 12\n",
    "Game night #3",
    "Lake house, with Ann and Bob\n====",
    "# Scores\n",
    "Scores:",
    "Players: Ann, Bob",
    "Date,14.06.2025",
    "10/10/10",
    "2025",
    "Sat 14/6",
    "6-card golf, 9 holes",
]
SAME_EVENING = [
    *(f"{title}\n{sheet}" for title in TITLES for sheet in (ACROSS, LINES, DOWN)),
    *(f"{title}\n" + ACROSS.replace(",", " ") for title in TITLES),
    *(ACROSS.replace(",", mark) for mark in (";", "\t", "|", " | ", "   ", ", ")),
    *(DOWN.replace(",", mark) for mark in (";", "\t", "|", " | ", " ", ", ")),
    *(ACROSS.replace("Hole", it) for it in ("", "#", "Hole #", "Round no.", "Rd", "Hole/Player")),
    *(
        each_hole(it)
        for it in (
            "Hole #{}\nAnn={}\nBob={}",
            "Round,{}\nAnn,{}\nBob,{}",
            "Round {}:\n\n* Ann: {}\n* Bob: {}\n",
            "**Round {}**\n• Ann – {}\n• Bob – {}",
            "--- Hole {} ---\nAnn {} points\nBob {} pts",
            "Round {} (Ann deals)\nName,Score\nAnn,{}\nBob,{}",
            "Hole {} - Ann {}, Bob {}",
            "Hole {}: Ann={}; Bob={}",
            "Hole {}: Ann: {}, Bob: {}",
            "Hole {} Ann {} Bob {}",
            "Hole #{}: Ann - {}, Bob - {}",
            "H{}: Ann {}, Bob {}",
            "{}. Ann {}, Bob {}",
            "{0},Ann,{1}\n{0},Bob,{2}",
            "Ann {1}, Bob {2}",
            "Ann,{1},Bob,{2}",
            "1. Ann {1}\n2. Bob {2}",
            "| Ann | {1} |\n| Bob | {2} |",
            "Ann;{1},0\nBob;{2},0",
        )
    ),
    *(f"Table 1\n{sheet}" for sheet in (ACROSS, LINES, DOWN)),
    *(ACROSS.replace("Hole", it) for it in ("hand_id", "14/06/2025", "Hole played")),
    "Hole,Ann,Bob,Notes\n" + each_hole("{},{},{},close by 2"),
    "Place,Date,Hole,Ann,Bob\n" + each_hole("Lake,1/7/24,{},{},{}"),
    "Hole,Finisher,Ann,Bob\n" + each_hole("{},Jack,{},{}"),
    "game_id,hand_id,Ann,Bob\n" + each_hole("7,{},{},{}"),
    "Hole,Ann,Bob\n1,12,-3\n\n,Bob,Ann\n2,18,5\nBack nine,Ann,Bob\n3,0,9",
    "Ann,Bob\n12,-3\nBob,Ann\n18,5\n9,0",
    "Name,1,2,3\n" + DOWN + "Finisher,Bob,Ann,Ann",
    "Date,Player,Score\n" + each_hole("1/7/24,Ann,{1}\n1/7/24,Bob,{2}"),
    LINES + "-----\nAnn 17\nBob 24",
    LINES + "Winner: Ann",
    "Ann: 12, 5, 0 = 17\nBob: -3, 18, 9 = 24",
    "Ann,Bob\n" + each_hole("{},{},{}"),
    "Ann Bob\n" + each_hole("Hole {}: {} {}"),
    "Ann Bob\n" + each_hole("{1} {2}") + "-----\nTotal 17 24",
    "Ann,Bob\n" + each_hole("{1},{2}") + "Total\n17,24",
    "Ann,Bob,Total\n12,-3,9\n5,18,23\n0,9,9",
    "Friday,Ann,Bob\n" + each_hole("H{},{},{}"),
    ",,,,\n,Hole,Ann,,Bob\n" + each_hole(",{},{},,{}") + ",4,,,\n,5,-,,-\n,Totals:,17,,24",
    "Hole,Ann,Bob,Sum\n1,12,(3),9\n2,5,18,23\n3,0,9,9\n4,,,0\nTotal,17,24,41",
    "Hole,Ann,Total,Bob,Total\n1,12,12,-3,-3\n2,5,17,18,15\n3,0,17,9,24",
    "Hole,Ann,Bob\nTotal,17,24\n" + each_hole("{},{},{}"),
    "| # | Ann | Bob |\n|-|-|-|\n" + each_hole("| {} | {} | {} |") + "| **Total** | **17** | 24 |",
    "Ann,Bob,Hole\n" + each_hole("{1},{2},{0}"),
    *(f"```csv\n{sheet}```\n" for sheet in (ACROSS, LINES, DOWN)),
    ACROSS.replace("1", "１"),
    "Spieler,1,2,3,Total\nAnn,12,5,0,17\nBob,-3,18,9,24",
    each_hole("Round {}\nAnn,Bob\n{},{}"),
    each_hole("Hole {}: Ann {} and Bob {}"),
    "Hole,1,2,3\n" + DOWN + "Total\nAnn,17\nBob,24",
    "1,2,3\n" + DOWN,
    ",1,2,3,4,Total\nAnn,12,5,0,,17\nBob,-3,18,9,,24\nTotal,9,23,9,0,41",
    "Hole 1 2 3\n" + DOWN.replace(",", " "),
    "Player 1 2 3\n" + DOWN.replace(",", " "),
    "Name  Hole 1  Hole 2  Hole 3\nAnn 12 5 0\nBob -3 18 9",
    "Hole: 1, 2, 3\nAnn: 12, 5, 0\nBob: -3, 18, 9",
    "Name,Total,R1,R2,R3\nAnn,17,12,5,0\nBob,24,-3,18,9",
    "Hole,1,2,Out\nAnn,12,5,17\nBob,-3,18,15\n\nHole,3,In,Total\nAnn,0,0,17\nBob,9,9,24",
    "Ann 12, 5, 0\nBob -3, 18, 9",
    "Ann - 12, 5, 0\nBob - -3, 18, 9",
    "Ann - 12 5 0\nBob - -3 18 9",
    "- Ann: 12 5 0\n- Bob: -3 18 9\n\nTotals\nAnn: 17\nBob: 24",
    "| Ann | 12 | 5 | 0 |\n| Bob | -3 | 18 | 9 |",
    DOWN + "Total,9,23,9",
    LINES + "\nTotal: Ann 17, Bob 24",
    LINES + "Ann total: 17\nBob total: 24",
    LINES + "\nHole 4\nAnn:\nBob:\n\nHole 5",
    "Date;Points;Name;Hole #\n" + each_hole("Fri;{1};Ann;{0}\nFri;{2};Bob;{0}"),
    "player,round,score\nAnn,3,0\nBob,3,9\nANN ,2,5\nbob,2,18\nBob,Total,24\nAnn,1,12\nBob,1,-3",
]


@pytest.mark.parametrize("sheet", SAME_EVENING)
def test_one_evening_in_every_shape(sheet):
    card = read(sheet)
    assert card.players == ("Ann", "Bob")
    assert (card.scores, card.warnings) == (((12, -3), (5, 18), (0, 9)), ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_read_alike(encoding, pack):
    data = pack("Hole,José,Zoë\r\n1,12,–3\r\n".encode(encoding))
    card = tg.score_sheet("golf", data)
    assert (card.players, card.totals) == (("José", "Zoë"), (12, -3))


@pytest.mark.parametrize(
    ("sheet", "totals"),
    [
        ("Hole  Mary Ann  Bob\n1  12  5", {"Mary Ann": 12, "Bob": 5}),
        ("Mary Ann 12\nBob K 5", {"Mary Ann": 12, "Bob K": 5}),
        ("Player 1 12\nPlayer 2 5", {"Player 1": 12, "Player 2": 5}),
        ("Player 1, 12, 5\nPlayer 2, 5, 0", {"Player 1": 17, "Player 2": 5}),
        ("Jack 12\nJune 5\nA 3", {"Jack": 12, "June": 5, "A": 3}),
        ("Hole 1: Jack 5, King 8\nHole 2: Jack 2 and King 3", {"Jack": 7, "King": 11}),
        ("Player,1,2\nR2,12,5\nAl,3,4", {"R2": 17, "Al": 7}),
        ("Jack,12,5\nK,0,3", {"Jack": 17, "K": 3}),
        ("J,K\n12,5\n3,4", {"J": 15, "K": 9}),
        ("Hole,A,J\n1,2,5", {"A": 2, "J": 5}),
        ("R2=5\nDim Sum=3\nGame=4", {"R2": 5, "Dim Sum": 3, "Game": 4}),
        ("Player 2:25\nJune: 7.0", {"Player 2": 25, "June": 7}),
        ("K,5,7 | K,3,9\n2,3,4 | 2,3,5", {"P0": 24, "P1": 9}),
        ("Ann\tKh,5s,7d,Kc,3d,9d\nR2\t12", {"Ann": 24, "R2": 12}),
        ("1:12\n2:5", {"1": 12, "2": 5}),
        ("Player,1\nAnn,12\nBob,5", {"Ann": 12, "Bob": 5}),
        ("Ann K 5 7 / K 3 9\nBob 12", {"Ann": 24, "Bob": 12}),
        ("Ann: K 5 7 / K 3 9\tBob: 12", {"Ann": 24, "Bob": 12}),
        ("Ann,K 5 7 / K 3 9,1\nBob,12,0", {"Ann": 25, "Bob": 12}),
        ('Hole,"Lee, A",Bob\n1,"K 5 7\nK 3 9",12', {"Lee, A": 24, "Bob": 12}),
        ("Ann,5,4,2\nBob,3,9,8", {"Ann": 11, "Bob": 20}),
        ("Ann=8,5,9,8,5,4\nBob=3\x1a", {"Ann": 13, "Bob": 3}),
        ("Round 1\nAnn,8,5,9,8,5,4\nBob,3", {"Ann": 13, "Bob": 3}),
    ],
)
def test_names_and_cells_that_look_like_something_else(sheet, totals):
    card = read(sheet)
    assert (dict(zip(card.players, card.totals, strict=True)), card.warnings) == (totals, ())


def test_the_two_nines():
    def nine(first):
        return "".join(f"{hole},{first},2\n" for hole in range(first, first + 9))

    card = read(f"Hole,Ann,Bob\n{nine(1)}Out,9,18\n{nine(10)}In,90,19\nTotal,99,36")
    assert card.totals == (99, 36)
    assert card.warnings == ("line 21: In for Bob is written as 19, but the scores add up to 18",)


@pytest.mark.parametrize(
    ("sheet", "options", "totals", "words"),
    [
        (ACROSS + "Total,27,24", {}, (17, 24), "line 5: Total for Ann is written as 27, but"),
        ("Ann,17\nBob,24\nTotal,40", {}, (17, 24), "as 40, but the scores add up to 41"),
        (ACROSS.replace("3,0", "4,0"), {}, (17, 24), "line 4: round 4 stands where 3 is due"),
        ("Hole,1,2\nPar,4,4\nAnn,1,2\nBob,3,4", {}, (3, 7), '"Par" is no player'),
        ("Name,1,2,Total\nAnn,5,9,9\nBob,2,3,3", {}, (9, 3), "read as running totals"),
        (ACROSS + "4,1,\nTotal,18,24", {"rules": {"target": 17}}, (17, 15), "in round 2"),
        (ACROSS, {"rules": {"rounds": 2}}, (17, 24), "line 4: the sheet has 3 rounds"),
        ("Hole,Ann\n1,4\n2,5", {}, (9,), "only one player"),
    ],
)
def test_warnings(sheet, options, totals, words):
    card = read(sheet, **options)
    assert card.totals == totals
    assert words in card.warnings[0]


def test_default_rounds_in_a_rules_object_were_not_set():
    assert read(ACROSS, rules=tg.make_rules("golf")).warnings == ()


@pytest.mark.parametrize(
    ("sheet", "line", "words"),
    [
        (ACROSS.replace("3,0", "2,0"), 4, "round 2 is repeated"),
        ("Name,1,2,2\n" + DOWN, 1, "round 2 is repeated"),
        (ACROSS + ",17,24", 5, "label it Total"),
        (ACROSS + ",1,2", 5, "this row has no label"),
        ("Ann,Bob\n12,-3\n5,18\n17,15", 4, "looks like the sum"),
        ("Ann Bob\n12 -3\n5 18\n-----\n27 16", 5, "is under a line"),
        (LINES + "\nAnn 17\nBob 24", 10, "label it Total"),
        ("Ann,12,5,17\nBob,1,2,3", 1, "a column has no label"),
        (",1,2\nAnn,12,5,17\nBob,1,2,4", 1, '"17" has no label'),
        ("Loch,Ann,Bob\n" + each_hole("{},{},{}"), 1, "--ignore, or name everyone with --players"),
        ("Loch,1,2,3\n" + DOWN, 1, "--ignore, or name everyone with --players"),
        ("Cy: twelve\nAnn: 1\nBob: 2", 1, '"twelve" is neither'),
        ("June 14\nAnn 12\nBob 5", 1, "could be a date or a score"),
        ("Ann 5 4 2 5 3 9\nBob 3", 1, "--cells scores or --cells cards"),
        ("Player,Front,Back,Total\nAnn,12,5,17\nBob,1,2,3", 1, '"Front" is neither'),
        (",eins,zwei,Summe\nAnn,12,5,17\nBob,1,2,4", 1, '"eins" is neither'),
        ("Name,h1,h2,sub,h3\nAnn,1,2,3,4\nBob,1,1,2,9", 1, '"sub" is neither'),
        ("Hole,Ann,Bob\n1,12,3\nHole,Ann,Cy\n2,4,5", 4, '"Cy" has no score in round 1'),
        ("Hole,Ann,Bob\n1,1O,3", 2, '"1O" is neither'),
        ("Hole,Ann,Bob\n1,12.5,3", 2, '"12.5" is neither'),
        ("Ann,12\n" + ACROSS, 1, "is above the header"),
        ("Hole Joe B. Bob\n1 12 -3", 1, "more names than scores"),
        (ACROSS + "Bob=20", 5, '"Bob=20" is neither'),
        ("12,14\n15,26", 1, "no names"),
        ("Hole 1: 12 14\nHole 2: 15 26", 1, "no names"),
        ("Date,Player 1,Score 1,Player 2,Score 2\n1/7/24,Ann,14,Bob,20", 1, "one game to a row"),
        ("game,hole,Ann,Bob\n1,1,4,5\n1,2,4,5\n2,1,3,3", 1, "a sheet holds one game"),
        ("Date,Player,h1,h2\n1/7/24,Ann,1,2\n8/7/24,Ann,3,4", 3, "a sheet holds one game"),
        ("round,name,score,points\n1,Ann,1,5\n1,Bob,2,0", 1, "could each be the score"),
        ("Ann,22,47,71\nBob,20,44,63", 1, "--running"),
        ('Hole,Ann,Bob\n1,"12,3\n2,4,5', 2, "a quote is out of place"),
        ("Hole,Ann,Bob\n1,12,3\n2,,4", 3, "Ann has no score in round 2; a - marks"),
        ("    Ann  Bob\n1    12    3\n2          4", 3, "Ann has no score in round 2"),
        ("Ann\tBob\n12\t3\n\t4", 3, "Ann has no score in round 2"),
        ("Ann,12,,0\nBob,1,2,3", 1, "Ann has no score in round 2"),
        ("Ann: 12, 5\nBob: 1", 2, "Bob has no score in round 2"),
        ("Ann 12\nBob 5\nCy 3\n\nBob 4\nCy 2", 6, "Ann has no score in round 2"),
        ("round,name,score\n1,Ann,1\n1,Bob,2\n2,Ann,3", 4, "Bob has no score in round 2"),
        ("round,name,score\n1,Ann,1\n1,ann,2", 3, "a second score for round 1"),
        ("Hole,Sam,SAM\n1,2,3", 1, 'two columns are named "SAM"'),
        ("Sam,12,5\nsam,1,2", 2, 'two rows are named "sam"'),
        ("Hole,Ann,Bob\n1,2,3,4", 2, '"4" has no name above it'),
        ("Hole;Ann;Bob\n1;2,5;3", 2, '"2,5" is neither a whole score nor a layout'),
        ("Hole,Ann,Bob\n1,x,3\n2,4,5", 2, '"x" is neither'),
        ("Hole,Ann,Bob\n1,x,y\n2,4,5", 2, '"x" is neither'),
        ("Hole,Ann,Bob\n#REF!,1,2\n2,4,5", 2, '"#REF!" is neither a round nor a total'),
        ("Name,1,x,3\nAnn,1,2,3\nBob,4,5,6", 1, '"x" is neither a round nor a total'),
        ("Ann-12\n\nBob 5", 1, "write Ann 12 or Ann -12"),
        ("Hole 1: Ann 1, Bob 2\nHole 2: Ann 1, Bob", 2, "Bob has no score in round 2"),
        (ACROSS + "Bonus,1,2", 5, '"Bonus" is neither a round nor a total'),
        ("Ann,8,5,0,8,5,4\nBob,3,4,K,5,3,2", 1, '"0" is not a card'),
        ("Hole,Ann,\x1b[2J\n1,2,3", 1, "U+001B"),
        ("Ann 1\nBob 2\nAnn wins", 3, "Ann wins"),
        ("Hole,Ann,Bob\n1,,\n2,,", 1, "no scores"),
        ("Ann=1\nBob=" + "1 " * 20_000, 2, "at most 20,000 characters"),
    ],
)
def test_refusals(sheet, line, words):
    with pytest.raises(tg.InvalidInput) as refusal:
        read(sheet)
    assert words in refusal.value.message
    assert refusal.value.line == line


@pytest.mark.parametrize(
    "sheet",
    [
        "Hole,Ann,Bob\n1,-,5\n2,1,4",
        "Ann - 1\nBob 5 4",
        "Ann: -, 1\nBob: 5, 4",
        "Ann -\nBob 5\nAnn 1\nBob 4",
        "Hole 1: Ann -, Bob 5\nHole 2: Ann 1, Bob 4",
    ],
)
def test_who_sat_out_cannot_win(sheet):
    card = read(sheet)
    assert (card.scores, card.totals, card.winners) == (((None, 5), (1, 4)), (1, 9), (1,))
    assert "Ann sat out round 1" in card.warnings[0]


def test_nobody_wins_if_everybody_sat_out(cli):
    printed = cli("score --game golf --sheet -", stdin=b"Ann,Bob\n-,5\n1,-").out
    assert printed.startswith(
        "Read as 2 players across, 2 rounds down. The players are Ann and Bob.\n"
    )
    assert printed.endswith("nobody wins.\n")


def test_running_totals_pass_over_a_round_sat_out():
    card = read("Ann,Bob\n5,3\n-,7\n9,8", running=True)
    assert card.scores == ((5, 3), (None, 4), (4, 1))


def test_running_totals_of_a_countdown_are_hand_sizes():
    card = read("Hand,Ann,Bob\n1,9,10\n2,9,9\n3,8,9", "trash", running=True)
    assert (card.scores, card.totals) == (((-1, 0), (0, -1), (-1, 0)), (8, 9))


def test_a_numbered_players_cards_are_no_header():
    card = read("Player 1=2 5 7\nJack=A 2 3", "trash", rules={"size": 3})
    assert (card.players, card.totals) == (("Player 1", "Jack"), (3, 2))


def test_cells_settles_a_row():
    sheet = "Ann,8,5,9,8,5,4\nBob,3,4,2,5,3,2"
    assert read(sheet, cells="scores").totals == (39, 19)
    card = read("Name,1,2,3,4,5,6\n" + sheet, cells="cards")
    assert (card.totals, card.warnings) == ((13, 15), ())
    with pytest.raises(tg.InvalidArgument):
        read(sheet, cells="rounds")


@pytest.mark.parametrize("game", tg.GAMES)
def test_an_exported_game(cli, game):
    rules = {"rounds": 3} if game == "golf" else {"size": 3}
    played = tg.play(game, ["greedy"] * 3, names=["=Ann", "Bob", "Cy"], seed=1, rules=rules)
    table = cli("export - --table rounds", stdin=played.dumps()).out
    card = read(table, game, rules=rules)
    assert (card.players, card.scores) == (played.players, played.scores)
    assert (card.winners, card.warnings) == (played.winners, ())


@pytest.mark.parametrize(
    ("sheet", "options"),
    [
        ("Loch,Ann,Bob\n" + each_hole("{},{},{}"), {"ignore": "loch"}),
        ("Loch,Ann,Bob\n" + each_hole("{},{},{}"), {"players": ["ann", "BOB"]}),
        ("Loch,1,2,3\n" + DOWN, {"ignore": "Loch"}),
        ("Loch,1,2,3\n" + DOWN, {"players": "Ann, Bob"}),
        (ACROSS + "Gesamt,17,24", {"ignore": ["Gesamt"]}),
        ("Hole,Ann,Pot,Bob\n" + each_hole("{},{},2,{}"), {"ignore": "Pot"}),
        (LINES + "Pot 4", {"players": "Ann,Bob"}),
        ("June 14\n" + LINES, {"ignore": "June 14"}),
        (
            "round,name,score,points\n" + each_hole("{0},Ann,{1},1\n{0},Bob,{2},1"),
            {"ignore": "points"},
        ),
    ],
)
def test_an_option_settles_it(sheet, options):
    card = read(sheet, **options)
    assert (card.players, card.totals, card.warnings) == (("Ann", "Bob"), (17, 24), ())


def test_players_may_be_called_anything():
    card = read("Par,Ann\n1,5\n2,7", players="Par,Ann")
    assert (card.players, card.totals) == (("Par", "Ann"), (3, 12))
    with pytest.raises(tg.InvalidInput, match='--players names "cy"'):
        read(ACROSS, players="Ann,Cy")


@pytest.mark.parametrize("sheet", ["Ann,Bob\n9,10\n8,10", "Ann 9\nBob 10", "Ann,9,8\nBob,10,10"])
def test_hand_sizes_are_not_taken_for_cards(sheet):
    with pytest.raises(tg.InvalidInput, match="--running"):
        read(sheet, "trash")
    assert read(sheet, "trash", running=True).totals[1] == 10


def test_an_evening_short_of_its_rounds_has_a_leader_and_no_winner(cli):
    line = "score --game golf --preset classic --sheet -"
    printed = cli(line, stdin=ACROSS.encode()).out
    assert printed.endswith("Ann leads after 3 of 9 rounds.\n") and "Round" not in printed
    told = cli(f"{line} --json", stdin=ACROSS.encode()).json
    assert (told["over"], told["winners"]) == (False, [])
    assert cli(f"{line} --standings --json", stdin=ACROSS.encode()).json["standings"] == []
    assert read(ACROSS, rules={"rounds": 9, "target": 24}).winners == (0,)


def test_the_first_line_names_an_encoding_that_was_chosen(cli):
    sheet = "Hole,José,Zoë\n1,12,3".encode("cp1252")
    first = cli("score --game golf --sheet -", stdin=sheet).out.splitlines()[0]
    assert first.endswith("in Windows-1252. The players are José and Zoë.")
    for name in ("latin-99", "zip"):
        assert cli(f"score --game golf --sheet - --encoding {name}", stdin=sheet).status == 2


def test_a_sheet_given_as_a_replay_is_pointed_to_its_option(cli, folder):
    (folder / "friday.csv").write_text(ACROSS)
    for more in ("", "--game golf"):
        assert "--sheet friday.csv" in cli(f"score friday.csv {more}").err
