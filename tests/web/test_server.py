"""A served table, as its page speaks to it."""

import errno
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from random import Random

import psutil
import pytest

import trashgolf as tg
from support import GAMES, ROOT
from trashgolf import render
from trashgolf.web.server.table_state import TableState
from visitors import Visitor, check_picture, host_of, moves_offered, replay_of, table_of

PRESETS = [(game, name) for game in GAMES for name in (None, *render.preset_names(game))]
# Ann holds A 2 3 over 4 5 6, and Bob 7 8 9 over 10 J Q. The upcard is a king, and then a 9 comes.
STACK = "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc 9d"
QUICK = ["flips=0", "max_turns=1", "rounds=2"]  # one flip is a round


@pytest.fixture
def server(serve, deal):
    return serve()


def play_a_round(people, rng):
    moment = people[0].picture["state_version"]
    while True:
        for person in people:
            person.sees(lambda picture, moment=moment: picture["state_version"] >= moment)
        if people[0].picture["phase"] != "play":
            return
        (mover,) = (person for person in people if "turn" in person.picture)
        moment = mover.move(rng.choice(moves_offered(mover.picture)))["state_version"]


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_each_preset_offers_just_the_legal_moves_and_keeps_its_secrets(game, preset, server):
    rules = [f"preset={preset}"] * bool(preset) + ["rounds=1", "max_turns=8"]
    people = table_of(server.url, game, rules=rules, people_make_forced_moves=True)
    onlooker = Visitor(server.url, people[0].path).listen()
    play_a_round([*people, onlooker], Random(1))
    played = tg.load(people[0].get("1/replay").body)
    assert played.is_over and played.rules == tg.make_rules(
        game, preset, {"rounds": 1, "max_turns": 8}
    )
    for seat, visitor in [*enumerate(people), (None, onlooker)]:
        for picture in visitor.heard:
            check_picture(picture, played, seat)
            if picture["phase"] == "play":
                events = played.events[: picture["state_version"][1]]
                then = played.at(sum(e.type in {a.kind for a in played.actions} for e in events))
                assert sorted(moves_offered(picture)) == sorted(then.view(seat).legal)


@pytest.mark.parametrize("rules", [["flips=0"], ["preset=four-card", "columns=3"]])
def test_what_a_seat_is_sent_is_the_same_whatever_it_did_not_see(rules, server, deal):
    def sent(seed, stack):
        deal(seed, stack)
        ann, bob = table_of(server.url, rules=rules, allows_hints=True)
        onlooker = Visitor(server.url, ann.path).listen()
        seen = []
        for person, move in [(ann, "draw"), (ann, "place 1"), (bob, "draw"), (bob, None)]:
            person.sees(lambda picture: "turn" in picture)
            seen += [ann.ask("hint").body, ann.ask("move", move="place 9").body]
            moment = person.move(move)["state_version"] if move else person.picture["state_version"]
            for visitor in (ann, onlooker):
                picture = visitor.sees(lambda picture, at=moment: picture["state_version"] == at)
                seen.append({key: picture.get(key) for key in ("table", "turn", "totals")})
        return seen, bob.picture["table"]

    one = sent("one", "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc 9d 2d")
    two = sent("two", "Ac Kd Qd Jd 5c 6c 3h 4h 5h 6h 7h 8h Kc 9d Ks")
    assert one[0] == two[0] and one[1] != two[1]


def test_the_check_on_a_picture_notices_a_card_that_the_seat_has_not_seen(server, deal):
    deal(stack=STACK)
    ann, bob = table_of(server.url, rules=["flips=0"])
    drawn = ann.move("draw")
    game = tg.load(replay_of(server, ann.path))
    bobs = bob.sees(lambda picture: picture["state_version"] == drawn["state_version"])
    check_picture(drawn, game, 0)
    check_picture(bobs, game, 1)
    under = [{"rows": [[[1, "Ac"]]]}, *bobs["table"]["seats"][1:]]
    for leak in (
        {"table": drawn["table"]},
        {"table": bobs["table"] | {"seats": under}},
        {"turn": drawn["turn"]},
        {"move_messages": ["Ann draws 9♦."]},
        {"result": game.seed},
    ):
        with pytest.raises(AssertionError):
            check_picture(bobs | leak, game, 1)


def test_a_move_is_on_the_disk_before_it_is_acknowledged_and_counts_once(server, monkeypatch):
    ann, _ = table_of(server.url)
    synced, fsync = [], os.fsync
    monkeypatch.setattr(
        os, "fsync", lambda file: (fsync(file), synced.append(os.fstat(file).st_size))
    )
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda n: ann.ask("move", move=f"flip {n}"), [1, 1, 2, 3]))
    replay = replay_of(server, ann.path)
    assert synced == [replay.stat().st_size] and tg.load(replay).action_count == 1
    assert sorted(answer.status for answer in answers) == [200, 409, 409, 409]
    assert {answer.json["error"]["reason"] for answer in answers if answer.json} == {"stale"}


def test_a_move_that_cannot_be_saved_is_refused_and_can_be_made_again(server, monkeypatch, caplog):
    def tear(journal, data):
        journal._file.write(data[:9])
        raise OSError(errno.ENOSPC, "No space left on device")

    ann, bob = table_of(server.url)
    before = ann.move("flip 1")
    with monkeypatch.context() as disk:
        disk.setattr(tg.Journal, "_append", tear)
        status, message = ann.ask("move", move="flip 2").refusal
    assert (status, message[-23:]) == (507, "No space left on device") and "No space" in caplog.text
    assert ann.listen().picture["state_version"] == before["state_version"]
    ann.move("flip 3")
    assert bob.listen().picture["table"]["seat_to_act"] == 1
    assert tg.load(replay_of(server, ann.path)).actions == ("flip 1", "flip 3")


def test_a_round_waits_to_be_read_and_a_rematch_for_everyone(serve, deal):
    ann, bob = table_of((server := serve()).url, rules=QUICK)
    scored = ann.move("flip 1")
    assert len(scored["working"]) == 2 and scored["move_messages"][-1].startswith("Round 1 is over")
    bob.reaches("scored")
    assert bob.ask("move", move="flip 1").status == 409
    ann.does("ready")
    serve(port=int(server.url.split(":")[2][:-1]))
    assert [seat["is_ready"] for seat in bob.listen().picture["seats"]] == [True, False]
    assert bob.picture["working"] == scored["working"]
    bob.does("ready")
    assert bob.reaches("play")["move_messages"][0].startswith("Round 2:")
    over = bob.move("flip 1")
    assert over["standings"].startswith("Final totals: ")
    assert f"{over['totals'][0]} for Ann" in over["standings"]
    assert ann.ask("ready").status == 409  # it was meant for round 1
    ann.listen().does("ready")
    assert bob.listen().picture["phase"] == "over"
    bob.does("ready")
    assert (bob.reaches("play")["state_version"][0], bob.picture["own_seat"]) == (2, 1)
    assert list(tg.load(bob.get("1/replay").body).totals) == over["totals"]
    for number in (0, 2, 3, "9" * 5000):
        assert {bob.get(f"{number}/{what}").status for what in ("replay", "review")} == {403}


def test_a_bot_stands_in_and_gives_the_seat_back_even_after_its_process_dies(server):
    ann, bob = table_of(server.url)
    assert bob.ask("set-substitute-bot", name="Ann", bot="random").refusal == (
        403,
        "only the host can do that",
    )
    bob.leave()
    ann.sees(lambda picture: picture["seats"][1]["is_away"])
    others = set(psutil.Process().children())
    ann.does("set-substitute-bot", name="Bob", bot="random")
    for move in ("flip 1", "flip 2"):
        ann.move(move)
    ann.sees(lambda picture: "turn" in picture)
    assert "a bot is playing" in bob.listen().ask("move", move="draw").refusal[1]
    workers = [p for p in set(psutil.Process().children()) - others if "popen" in str(p.cmdline())]
    workers[0].kill()
    ann.move("flip 3")
    ann.sees(lambda picture: "turn" in picture)
    bob.does("set-substitute-bot", name="Bob")
    ann.move("flip 4")
    assert "draw" in moves_offered(bob.sees(lambda picture: "turn" in picture))
    assert tg.load(replay_of(server, ann.path)).agents == ("human", "human")


@pytest.mark.parametrize("manual", [False, True])
def test_a_player_begins_each_turn_and_forced_cards_follow_unless_manual(manual, server, deal):
    deal(stack="Jc 9c 8c 7c Qc 2d")
    ann, _ = table_of(server.url, "trash", rules=["size=2"], people_make_forced_moves=manual)
    assert moves_offered(ann.listen().picture) == ["draw"]
    turn = ann.move("draw").get("turn")
    if manual:
        assert (
            turn["tap_actions"]["0:1"]
            == turn["tap_actions"]["discard"]
            == {"refusal_reason": "The 2 goes in slot 2."}
        )
        assert not turn["tap_actions"]["0:2"]["is_highlighted"]
        ann.move("place 2")
        ann.move("discard")
    assert (
        ann.sees(lambda picture: picture["table"]["seat_to_act"] == 1)["table"]["top_discard"]
        == "9c"
    )


@pytest.mark.parametrize(("memory", "later"), [(False, ["3c", "4c"]), (True, [])])
def test_cards_peeked_at_stay_on_show_unless_they_are_to_be_remembered(memory, later, server, deal):
    def shown():
        rows = ann.sees(lambda picture: "turn" in picture)["table"]["seats"][0]["rows"]
        return [card for row in rows for _, card, *_ in row if card]

    deal(stack=STACK)
    ann, bob = table_of(
        server.url, rules=["preset=four-card"], hides_peeked_cards=memory, allows_hints=True
    )
    assert shown() == ["3c", "4c"]
    assert ann.picture["reminder"].startswith("Only you see slots 3 and 4.")
    assert ("Remember" in ann.picture["reminder"]) == memory
    for person in (ann, bob):
        person.move("draw")
        person.move("discard")
    assert shown() == later
    ann.move("draw")
    assert ("expected score" in ann.does("hint")["reason"]) != memory
    assert not memory or not re.search("over the [34]", ann.does("hint")["reason"])


def test_the_lobby(server):
    ann = host_of(server.url, rules=["decks=1", "rows=3", "columns=5"])
    guest = Visitor(server.url, ann.path)
    assert ann.ask("deal").refusal == (400, "a game needs 2 to 12 players, not 1")
    for name, cause in [
        (" ", "type a name"),
        ("ANN", "has that name"),
        ("x" * 41, "1 to 40"),
        ("a\0", "U+0000"),
    ]:
        assert cause in guest.ask("join", name=name).refusal[1]
    assert [ann.ask("add-bot", bot="random").status for _ in "12"] == [200, 409]
    guest.does("join", name=" Bob ")
    guest.does("join", name="Bob again")
    assert "set decks=2" in Visitor(server.url, ann.path).ask("join", name="Cy").refusal[1]
    assert guest.listen().ask("deal").status == guest.ask("remove", name="Ann").status == 403
    ann.does("remove", name="Ann")
    assert [seat["name"] for seat in ann.listen().picture["seats"]] == ["Random", "Bob"]
    assert (
        ann.picture["own_seat"],
        ann.picture["is_host"],
        guest.listen().picture["own_seat"],
    ) == (
        None,
        True,
        1,
    )


def test_stopping_and_resigning(server):
    ann, bob, cy = table_of(server.url, names=["Bob", "Cy"], rules=QUICK)
    assert "first round" in ann.ask("stop").refusal[1]
    assert "others' game" in bob.ask("resign").refusal[1]
    assert "only watch" in Visitor(server.url, ann.path).ask("join", name="Di").refusal[1]
    ann.move("flip 1")
    ann.does("deal")
    assert cy.ask("stop").status == 403
    ann.does("stop")
    assert cy.reaches("over")["result"].startswith("The table agrees to stop.")
    ann, bob = table_of(server.url)
    bob.does("resign")
    assert ann.reaches("over")["result"] == "Bob resigns. Ann wins."


def test_stopping_at_a_working_shows_nothing_of_the_next_deal(server):
    ann, bob = table_of(server.url, rules=QUICK)
    scored = ann.move("flip 1")
    ann.does("stop")
    for over in (ann.reaches("over"), bob.listen().picture):
        assert (over["working"], over["table"]) == (scored["working"], scored["table"])
        assert "Round 2" not in str(over["move_messages"]) and "agrees to stop" in str(
            over["move_messages"]
        )


def test_bots_are_seated_together_since_five_players_get_a_second_pack(server):
    ann = host_of(server.url, rules=["rows=3", "columns=5"], bot_count=4, bot="greedy")
    assert len(ann.picture["seats"]) == 5
    assert ann.request("POST", "/t", {"game": "golf", "name": "Ann", "bot_count": -1}).status == 400


@pytest.fixture
def stored_tables(tmp_path):
    shutil.copytree(ROOT / "tests" / "fixtures" / "tables", tmp_path / "tables")


def test_a_stored_table_of_version_2_goes_on(stored_tables, serve):
    bob = Visitor(serve().url, "/t/bcdefghjkm")
    bob.cookies = {"trashgolf-seat": "old phone"}
    bob.listen().does("take-back", name="Bob")
    assert (
        bob.sees(lambda picture: picture["own_seat"] == 1)["seat_requests"][0]["confirmation_code"]
        == 123
    )
    assert bob.move("flip 1")["move_messages"] == ["Bob flips slot 1: 7♣."]


def test_a_tables_file_is_written_with_the_keys_that_it_had():
    stored = (ROOT / "tests" / "fixtures" / "tables" / "bcdefghjkm.json").read_bytes()
    assert TableState.loads(stored).dumps().strip() == stored.strip()


def test_a_stored_table_of_version_1_goes_on(stored_tables, serve):
    bob = Visitor((server := serve()).url, "/t/abcdefghjk")
    bob.cookies = {"trashgolf-seat": "bob"}
    assert (bob.listen().picture["own_seat"], bob.picture["is_host"]) == (1, False)
    assert bob.move("flip 1")["move_messages"] == ["Bob flips slot 1: 7♣."]
    host = Visitor(server.url, bob.path)
    host.cookies = {"trashgolf-seat": "ann", "trashgolf-host": "host"}
    assert host.listen().picture["is_host"] and host.picture["seats"][0]["is_host"]


@pytest.mark.parametrize(
    ("ending", "text", "cause"),
    [
        (".json", b"{", "damaged"),
        (".json", b'{"version":1}', "damaged"),
        (".json", b'{"version":3}', "later release"),
        (".json", b'{"version":null}', "damaged"),
        (".json", (b'"version":2', b'"version":0'), "damaged"),
        (".json", (b'"bot":null', b'"bot":"py:x"'), "py:x"),
        (".json", (b'"rules":[]', b'"rules":["holes=3"]'), "holes"),
        (".json", (b'"Bob"', b'"Cy"'), "different players"),
        ("-1.jsonl", b"?\n?\n", "line 1"),
    ],
)
def test_a_damaged_table_is_left_as_it_is(ending, text, cause, serve, caplog):
    ann, _ = table_of(serve().url)
    server = serve()
    path = server.folder / f"{ann.path[3:]}{ending}"
    text = text if isinstance(text, bytes) else path.read_bytes().replace(*text)
    path.write_bytes(text)
    assert Visitor(server.url, ann.path).get("stream").status == 500
    assert cause in caplog.text and str(server.folder) in caplog.text and path.read_bytes() == text


def test_two_servers_cannot_play_one_table(server):
    ann, _ = table_of(server.url)
    with tg.Server(port=0, folder=server.folder) as other:
        assert Visitor(other.url, ann.path).get("stream").status == 423


def test_a_skipped_player_is_told_why_until_their_next_move(server, deal):
    deal(stack="Jc 9c 8c 7c 5c Qd Jd")
    ann, bob = table_of(server.url, "garbage", rules=["size=2"])
    assert "has no slot" in ann.picture["turn"]["tap_actions"]["discard"]["refusal_reason"]
    ann.move("draw")
    assert (
        bob.sees(lambda picture: picture["reminder"])["reminder"]
        == "Ann discarded the Q♦, so you lost a turn."
    )
    ann.sees(lambda picture: "draw" in moves_offered(picture))
    ann.move("draw")
    assert bob.sees(lambda picture: "turn" in picture)["reminder"]
    assert not bob.move("draw")["reminder"]
