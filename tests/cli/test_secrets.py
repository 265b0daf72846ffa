"""No command shows an unfinished game's secrets unless it is asked to."""

from pathlib import Path

import pytest

import trashgolf as tg
from support import jsonl, played, records

SEED = "hush-hush"
# Ann peeks at 3c 4c and Bob at 7d 8d. The upcard is 9h, and then come Th, Js and Qs.
DEAL = "Ac 2c 3c 4c 5d 6d 7d 8d 9h Th Js Qs"
NEW = f'play golf --preset four-card --seed {SEED} --stack "{DEAL}" -p Ann -p Bob'
SECRETS = {"Ann": {"3c", "4c", "Th"}, "Bob": {"7d", "8d", "Js"}, None: {"2c", "5d", "6d", SEED}}
EVERYTHING = set().union(*SECRETS.values())
SYMBOLS = str.maketrans("♣♦♥♠", "cdhs")


def shown(*texts):
    text = " ".join(texts).translate(SYMBOLS).replace("10h", "Th")
    words = set("".join(c if c.isalnum() or c == "-" else " " for c in text).split())
    return words & EVERYTHING


def shown_by(result):
    assert result.status == 0, result
    return shown(result.out, result.err)


@pytest.fixture
def save(folder):
    """Ann has put the 10 face down, and Bob holds the jack."""

    def saved(*agents):
        game = tg.new_game(
            "golf", players=["Ann", "Bob"], seed=SEED, rules="four-card", stack=DEAL, agents=agents
        )
        played(game, "draw, place 1, draw").save("g.jsonl")
        return game

    return saved


@pytest.mark.parametrize("form", ["", "--json"])
def test_a_scripted_call_shows_the_seat_that_moved_last(form, cli):
    assert shown_by(cli(f'{NEW} -m "Ann: draw, place 1" {form}')) == SECRETS["Ann"]
    assert shown_by(cli(f'{NEW} -m "draw, place 1, draw" {form}')) == SECRETS["Bob"]
    assert shown_by(cli(f'{NEW} -m "" {form}')) == set()
    assert shown_by(cli(f'{NEW} -m "draw, place 1" --seat next {form}')) == {"7d", "8d"}
    assert shown_by(cli(f'{NEW} -m "draw, place 1, draw" --seat none {form}')) == set()
    assert shown_by(cli(f"{NEW} --seat bob {form}")) == {"7d", "8d"}


def test_legal_is_empty_unless_the_seat_shown_is_to_act(cli):
    summary = cli(f'{NEW} -m "draw, place 1" --json').json
    assert (summary["player"], summary["view"]["seat"], summary["legal"]) == (1, 0, [])
    assert "knock" in cli(f'{NEW} -m "draw, place 1" --seat next --json').json["legal"]


@pytest.mark.parametrize(
    ("options", "kept", "cause"),
    [
        ('-m "Ann: draw, place 1, knock"', 2, "it is Bob's turn (seat 1), not Ann's"),
        ('-m "Ann: draw, place 1, resign"', 2, 'write "Ann: resign"'),
        ('--seat Ann -m "draw, place 1, knock"', 2, "it is Bob's turn"),
        ('--seat Ann -m "draw, place 1, Bob: knock"', 2, "Ann alone cannot move for Bob"),
        ('--seat Ann -m "Bob: resign"', 0, "Ann alone cannot move for Bob"),
        ("--seat 1 -m draw", 0, "it is Ann's turn"),
        ("--seat Ann -m stop", 0, "Ann alone cannot stop"),
    ],
)
def test_nobody_moves_for_another(options, kept, cause, cli):
    result = cli(f"{NEW} {options} -o g.jsonl")
    game = tg.load("g.jsonl")
    assert (result.status, game.action_count, game.is_over) == (1, kept, False)
    assert cause in result.err and not shown(result.out, result.err)


@pytest.mark.parametrize(
    ("options", "winner"),
    [("--seat Bob -m resign", 0), ('-m "Bob: resign"', 0), ('-m "Ann: draw, resign"', 1)],
)
def test_a_player_may_resign_for_themselves(options, winner, cli):
    assert cli(f"{NEW} {options} --json").json["winners"] == [winner]


def test_a_name_ends_with_its_line(cli):
    script = b"Ann: draw; place 1\nknock\n"
    assert cli(f"{NEW} --json", stdin=script).json["view"]["out"] == 1
    assert cli(f'{NEW} -m "Ann: draw, place 1" -m knock --json').json["view"]["out"] == 1


def test_a_name_holds_in_notes_too(cli):
    notes = "upcard 4, Ann: peek 2 3, Bob: peek ? ?, Ann: draw 9, discard, "
    for last in ("knock", "resign"):
        line = f'record golf --preset four-card -p Ann -p Bob -o g.jsonl --force -m "{notes}{last}"'
        result = cli(line)
        assert (result.status, "Bob's turn" in result.err) == (1, True)


def test_an_onlooker_is_not_told_why_a_held_card_is_refused(cli):
    line = 'play trash -r size=2 -r upcard=false --stack "5c 6c 7c 8c 2d" -m "draw, discard"'
    assert "place 2" in cli(line).err
    result = cli(f"{line} --seat none")
    assert result.status == 1 and "place" not in result.err and "fits" not in result.err


@pytest.mark.parametrize("names", ["-p next -p Bob --seat next", "-p 1 -p 0 --seat 1"])
def test_a_word_that_could_mean_two_seats_is_refused(names, cli):
    assert cli(f"play golf {names} -o g.jsonl").status == 2 and not Path("g.jsonl").exists()
    assert cli(f"play golf {names} --seat seat1 --json").json["view"]["seat"] == 1


def test_the_advice_for_an_ambiguous_seat_is_not_ambiguous_itself(cli):
    assert "write 0 or seat1" in cli("play golf -p Ann -p seat0 --seat seat0 -o g.jsonl").err


READERS = [
    "replay g.jsonl",
    "replay g.jsonl --at 3",
    "replay g.jsonl --html -",
    "score g.jsonl --json",
    "export g.jsonl --table actions",
    "export g.jsonl --table games --json",
    "validate g.jsonl --json --allow-unfinished",
]


@pytest.mark.parametrize("line", READERS)
def test_with_several_people_or_none_an_onlooker_is_shown(line, cli, save):
    for agents in ((), ("human", "human"), ("py", "greedy")):
        save(*agents)
        assert shown_by(cli(line)) == set()


@pytest.mark.parametrize("line", READERS[:5])
def test_one_seat_is_shown_its_own_cards(line, cli, save):
    save("human", "greedy")
    assert {"Th"} <= shown_by(cli(line)) <= SECRETS["Ann"]
    for seat in ("Bob", "1", "next"):
        assert {"Js"} <= shown_by(cli(f"{line} --seat {seat}")) <= SECRETS["Bob"]
    assert shown_by(cli(f"{line} --seat none")) == set()
    assert "Js" in shown_by(cli(f"{line} --reveal"))


def test_the_seed_is_shown_only_with_reveal_or_in_a_copy(cli, save):
    game = save()
    for line in ("export g.jsonl --table games", "score g.jsonl --json"):
        assert SEED in shown_by(cli(f"{line} --reveal"))
        assert SEED not in shown_by(cli(f"{line} --seat Ann"))
    assert cli("replay g.jsonl --json").out.encode() == game.dumps()


@pytest.mark.parametrize(
    "line",
    [
        "hint g.jsonl",
        "analyze g.jsonl",
        "analyze g.jsonl -p Bob",
        "replay g.jsonl --html - --analyze",
    ],
)
def test_advice_asks_for_a_seat(line, cli, save):
    save()
    result = cli(line)
    assert (result.status, "--seat" in result.err, shown(result.out, result.err)) == (
        2,
        True,
        set(),
    )
    assert shown_by(cli(f"{line} --seat Bob")) <= SECRETS["Bob"]
    assert cli(f"{line} --reveal").status == 0
    save("greedy", "human")
    assert shown_by(cli(line)) <= SECRETS["Bob"]


def test_a_seat_gets_no_hint_or_verdict_of_another(cli, save):
    save()
    assert cli("hint g.jsonl --seat Ann").status == 2
    analysis = cli("analyze g.jsonl --seat Ann --json").json
    assert {decision["player"] for decision in analysis["decisions"]} == {0}
    assert [(player["name"], player["luck"]) for player in analysis["players"]] == [("Ann", None)]


def test_a_forged_log_or_a_guess_at_the_seed_learns_nothing(cli, save):
    log = save().seat_log(0)
    log[0]["seat"], log[2]["cards"] = 1, [None, None]
    Path("forged.log").write_bytes(jsonl(log))
    for options in ("--seat-log forged.log", "--seed guess", "--seed guess --json"):
        result = cli(f"validate g.jsonl --allow-unfinished {options}")
        assert (result.status, shown(result.out, result.err)) == (1, set())


@pytest.mark.parametrize("line", ["replay {}", "replay {} --at 2", "hint {}", "analyze {} --json"])
def test_a_seat_log_serves_as_the_replay_does_for_that_seat(line, cli, save):
    log = jsonl(save().seat_log(1))
    Path("bob.log").write_bytes(log)
    wanted = cli(line.format("g.jsonl --seat Bob")).out
    assert wanted and cli(line.format("bob.log")).out == wanted
    assert cli(line.format("-"), stdin=log.decode().encode("utf-16")).out == wanted
    for more in ("--seat Ann", "--reveal"):
        assert cli(line.format(f"bob.log {more}")).status == 2


def test_a_seat_log_is_copied_and_drawn_without_the_made_up_cards(cli, save):
    game = save()
    Path("bob.log").write_bytes(jsonl(game.seat_log(1)))
    assert records(cli("replay bob.log --json").out.encode()) == game.seat_log(1)
    assert cli("replay bob.log --html -").out.replace("the deck was stacked; ", "") == tg.to_html(
        game, seat=1
    )


def test_a_late_call_is_refused_and_changes_nothing(cli):
    at = cli(f'{NEW} -m "" -o g.jsonl --json').json["checkpoint"]
    assert cli(f"play --resume g.jsonl --at {at} -m draw").status == 0
    before = Path("g.jsonl").read_bytes()
    for moves in ("discard", "resign", '""'):
        result = cli(f"play --resume g.jsonl --at {at} -m {moves} --json")
        assert (result.status, result.json["error"]["reason"]) == (1, "stale")
    assert Path("g.jsonl").read_bytes() == before


@pytest.mark.parametrize("lost", range(1, 5))
def test_a_damaged_file_shows_no_card_until_its_game_has_ended(lost, cli, save):
    game = save()

    def told():
        lines = records(game.dumps())
        Path("g.jsonl").write_bytes(jsonl(lines[:lost] + lines[lost + 1 :]))
        result = cli("play --resume g.jsonl --seat Ann")
        assert result.status == 1
        return result.err

    assert not shown(told())
    game.forfeit(0)
    assert "hidden" not in told()


def test_a_refusal_that_could_be_anyones_names_no_slot(cli):
    cli('play trash -r size=2 -r upcard=false --stack "5c 6c 7c 8c 2d" -m draw -o g.jsonl')
    assert "place 2" not in cli('play --resume g.jsonl -m "place 9"').err
    assert "place 2" in cli('play --resume g.jsonl -m "place 9" --seat 0').err


def test_a_failed_bot_does_not_give_away_the_seed_of_a_game_that_can_go_on(cli):
    Path("bot.py").write_text("def choose(view, rng): return 1 / 0")
    result = cli(f"play golf -p py:bot.py:choose -p Ann --seed {SEED} -o - --json")
    assert result.status == 1 and SEED not in result.err
