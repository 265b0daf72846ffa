"""Who is present, who hosts and who gets a seat, at a served table."""

import time

import pytest

import trashgolf as tg
from trashgolf.web.server import limits
from visitors import Visitor, host_of, replay_of, table_of


@pytest.fixture
def server(serve, deal):
    return serve()


def asking(server, host, name):
    """A new browser that has asked for that seat, and its code."""
    (phone := Visitor(server.url, host.path)).does("ask-for-seat", name=name)
    (code,) = (
        it["confirmation_code"] for it in phone.listen().picture["seat_requests"] if it["is_yours"]
    )
    return phone, code


def test_a_page_that_sends_no_heartbeat_is_away_though_its_connection_is_open(server, monkeypatch):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 1.5)
    _, bob = table_of(server.url)
    for _ in range(8):
        bob.does("heartbeat", page_id=str(id(bob)))
        time.sleep(0.25)
    picture = bob.sees(lambda picture: picture["is_host_away"])
    assert [seat["is_away"] for seat in picture["seats"]] == [True, False]


def test_the_host_can_pass_the_role_on_and_a_player_can_take_it_from_one_who_is_away(server):
    ann, bob, cy = table_of(server.url, names=["Bob", "Cy"])
    assert bob.ask("make-host", name="Bob").status == 403
    ann.does("make-host", name="Cy")
    assert [seat["is_host"] for seat in bob.listen().picture["seats"]] == [False, False, True]
    assert ann.ask("set-substitute-bot", name="Bob", bot="random").status == 403
    cy.leave()
    bob.sees(lambda picture: picture["is_host_away"])
    assert bob.ask("make-host", name="Ann").refusal == (
        403,
        "only the host can pass the role to someone else",
    )
    bob.does("make-host", name="Bob")
    assert ann.sees(lambda picture: "Bob is now the host." in picture["seat_messages"])
    assert not cy.listen().picture["is_host"] and bob.listen().picture["is_host"]


def test_an_owner_who_approves_moves_at_once_and_nobody_else_gets_in(server):
    ann, bob, cy = table_of(server.url, names=["Bob", "Cy"], rules=["preset=four-card"])
    (phone, code), (thief, _) = asking(server, ann, "Bob"), asking(server, ann, "Bob")
    assert thief.picture["own_seat"] is None and thief.ask("join", name="Bob").status == 409
    assert {
        it.ask("approve", name="Bob", confirmation_code=code).status for it in (cy, thief, phone)
    } == {403}
    assert bob.ask("approve", name="Bob", confirmation_code=0).status == 409
    bob.does("approve", name="Bob", confirmation_code=code)
    assert phone.sees(lambda picture: picture["own_seat"] == 1)["seat_requests"] == []
    assert bob.listen().picture["own_seat"] is thief.listen().picture["own_seat"] is None


def test_the_host_alone_cannot_show_a_seats_hidden_cards_to_another_browser(server, serve):
    ann, bob = table_of(server.url, rules=["preset=four-card", "max_turns=3"])
    phone, code = asking(server, ann, "Bob")
    ann.does("approve", name="Bob", confirmation_code=code)
    bob.sees(lambda picture: picture["seats"][1]["is_being_transferred"])
    bob.does("set-substitute-bot", name="Bob")
    assert not phone.listen().picture["seats"][1]["will_be_yours"]
    phone, code = asking(server, ann, "Bob")
    ann.does("approve", name="Bob", confirmation_code=code)
    server = serve(port=int(server.url.split(":")[2][:-1]))
    ann.listen(), phone.listen()
    for move in ("draw", "discard", "draw", "discard"):
        if ann.sees(lambda picture: "turn" in picture or picture["phase"] != "play").get("turn"):
            ann.move(move)
    assert phone.reaches("scored")["own_seat"] == 1
    assert {picture["own_seat"] for picture in phone.heard if picture["phase"] == "play"} == {None}
    assert phone.ask("take-back", name="Bob").status == 403
    bob.does("take-back", name="Bob")
    assert (
        phone.listen().picture["own_seat"] is None
        and phone.ask("take-back", name="Bob").status == 403
    )


def test_the_review_does_not_charge_a_player_with_their_stand_ins_moves(server):
    ann = host_of(server.url, bot_count=1, bot="greedy")
    ann.does("set-substitute-bot", name="Ann", bot="random")
    ann.reaches("over")
    assert '"player":0,"ranked_moves_text"' in tg.to_html(replay_of(server, ann.path), analyze=True)
    assert '"player":0,"ranked_moves_text"' not in ann.get("1/review").body.decode()


def test_between_games_people_and_rules_change_and_earlier_games_stay(server, serve):
    ann, bob = table_of(server.url)
    assert ann.ask("lobby").status == ann.ask("set-rules", game="trash").status == 409
    bob.does("resign")
    ann.reaches("over")
    ann.does("lobby")
    server = serve(port=int(server.url.split(":")[2][:-1]))
    Visitor(server.url, ann.path).does("join", name="Cy")
    assert "holes" in ann.ask("set-rules", game="trash", rules=["holes=2"]).refusal[1]
    ann.does("set-rules", game="trash", rules=["size=2"])
    assert ann.listen().picture["finished_game_count"] == 1
    ann.does("deal")
    game = tg.load(replay_of(server, ann.path, 2))
    assert (game.game, game.players, game.rules.size) == ("trash", ("Ann", "Bob", "Cy"), 2)
    assert bob.get("1/scorecard").json["result"] == "Golf. Bob resigns. Ann wins."
    assert [bob.get(f"{n}/{what}").status for n in (1, 2) for what in ("replay", "review")] == [
        200,
        200,
        403,
        403,
    ]


def test_a_thirteenth_person_is_told_that_the_table_is_full(server):
    ann = host_of(server.url)
    for _ in range(11):
        ann.listen().does("add-bot", bot="random")
    late = Visitor(server.url, ann.path).listen()
    assert late.picture["is_full"] and "table is full" in late.ask("join", name="Zed").refusal[1]


def test_a_saved_replay_is_found_in_a_folder(server, cli, folder):
    ann, _ = table_of(server.url)
    ann.does("resign")
    answer = ann.get("1/replay")
    (folder / answer.headers["Content-Disposition"].split('"')[1]).write_bytes(answer.body)
    assert cli("validate .").out == "1 game: 1 valid\n"


def test_a_claim_to_a_seat_ends_when_the_next_game_is_dealt(server):
    ann, bob = table_of(server.url, rules=["preset=four-card"])
    phone, code = asking(server, ann, "Bob")
    ann.does("approve", name="Bob", confirmation_code=code)
    ann.does("make-host", name="Bob")
    ann.does("resign")
    assert phone.listen().reaches("over")["is_host"]  # the role went with the seat
    assert bob.listen().picture["seats"][1]["was_yours"]
    phone.does("deal")
    assert bob.ask("take-back", name="Bob").status == 403


def test_whoever_joins_withdraws_their_request_for_a_seat(server):
    ann, bob = table_of(server.url)
    phone, code = asking(server, ann, "Bob")
    bob.does("resign")
    ann.reaches("over")
    ann.does("lobby")
    phone.does("join", name="Cy")
    assert bob.ask("approve", name="Bob", confirmation_code=code).status == 409
