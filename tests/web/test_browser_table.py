"""Whole games at a served table, with each player in a Chromium of their own."""

import json
import re
import socket
import socketserver
import threading
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest

import trashgolf as tg
from support import HOSTILE
from trashgolf.web.server import limits
from visitors import CARD, Visitor, check_picture, replay_of

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright").expect

KEYS = {"draw": "d", "take": "t", "discard": "x", "pass": "p", "knock": "k"}
# The answer to a house rule names the joker, and comes before there is a table.
RULES_FORM = re.compile(r'\r\n\r\n\{"rules":[^\r]*?"values":\{[^\r]*?\}\}')


class Wire(socketserver.ThreadingTCPServer):
    """Stands between one browser and the server, and keeps every byte sent to the browser."""

    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), None)
        self.behind, self.sent = ("127.0.0.1", urlsplit(url).port), []
        self.is_dead = False  # then nothing passes, and nothing is closed
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def finish_request(self, browser, _address):
        def carry(source, target, kept):
            with suppress(OSError):
                while data := source.recv(65536):
                    kept += data
                    if not self.is_dead:
                        target.sendall(data)
            if self.is_dead:
                return
            with suppress(OSError):
                target.shutdown(socket.SHUT_RDWR)

        if self.is_dead:
            return
        with suppress(OSError), socket.create_connection(self.behind) as server:
            threading.Thread(target=carry, args=[browser, server, bytearray()], daemon=True).start()
            self.sent.append(kept := bytearray())
            carry(server, browser, kept)


class Player:
    """`way` is how they play: by `touch`, `mouse` or `keys`."""

    def __init__(self, page, wire, way):
        self.page, self.wire, self.way, self.pressed_at = page, wire, way, 0

    def press(self, target):
        if isinstance(target, str):
            target = self.page.get_by_role("button", name=target, exact=True)
        if self.way != "keys":
            time.sleep(max(0, self.pressed_at + 0.4 - time.monotonic()))  # or it is a double tap
        ways = {"touch": target.tap, "mouse": target.click, "keys": lambda: target.press("Enter")}
        ways[self.way]()
        self.pressed_at = time.monotonic()

    def spot(self, name):
        return self.page.locator(f'#card-table button[data-spot="{name}"]')

    def make(self, move, seat):
        if self.way == "keys":
            self.page.keyboard.press(str(move.slot % 10) if move.slot else KEYS[move.kind])
        elif move.kind in {"knock", "pass"}:
            self.press(move.capitalize())
        else:
            pile = "stock" if move == "draw" else "discard"
            self.press(self.spot(f"{seat}:{move.slot}" if move.slot else pile))

    def check_all_that_was_sent(self, pages, game, seat):
        pictures = 0
        for sent in map(bytes, self.wire.sent):
            for picture in re.findall(rb"\r\ndata: (.*)\n\n", sent):
                check_picture(json.loads(picture), game, seat)
                pictures += 1
            for same_for_all in pages:
                sent = sent.replace(same_for_all, b"")
            rest = re.sub(rb"\r\ndata: .*\n\n", b"", sent).decode()
            rest = RULES_FORM.sub("", rest)
            assert not CARD.search(rest) and game.seed not in rest
        assert pictures > game.action_count / 4


@pytest.fixture
def visit(blank_page):
    with ExitStack() as held:

        def open_page(server, path="/", way="mouse"):
            wire = held.enter_context(Wire(server.url))
            held.callback(wire.shutdown)
            page = blank_page(wire.url)
            page.goto(wire.url + path)
            return Player(page, wire, way)

        yield open_page


def set_up(host, game, preset="Standard", **rules):
    host.page.locator(".tile", has_text=game).click()
    host.page.get_by_label("Your name").fill("Ann")
    host.page.locator("#preset").select_option(preset)
    host.page.get_by_text("Rounds and options").click()
    for name, value in rules.items():
        host.page.locator(f'[data-rule="{name}"]').fill(str(value))


def invite(server, visit, host, guests):
    host.press("Invite people to a table")
    path, players = urlsplit(host.page.locator(".invitation a").first.inner_text()).path, [host]
    for name, way in guests:
        players.append(guest := visit(server, path, way))
        guest.page.get_by_label("Your name").fill(name)
        guest.press("Join")
        expect(guest.page.locator("#join")).to_be_hidden()
    expect(host.page.locator("#lobby-seats li")).to_have_count(len(players))
    host.press("Deal")
    expect(host.page.locator("#card-table")).to_be_visible()
    return path, players


def play_out(players, replay):
    """Each plays as `greedy` would, and every page must come to show each move."""
    game = tg.load(replay)
    while not game.is_over:
        seat, rounds = game.player, len(game.scores)
        page, move = players[seat].page, tg.builtin_bot("greedy")(game.view(seat), None)
        told = tg.narrate(game.seat_log(None)[-1], game.players)
        page.wait_for_function(
            "told => document.querySelector('.my-turn #recent-moves li')?.textContent === told",
            arg=told,
        )
        with page.expect_response(re.compile("/move$")) as answer:
            players[seat].make(move, seat)
        assert answer.value.ok
        game.apply(move)
        for player in players if len(game.scores) > rounds else ():
            sums = [re.compile(f"= {score}$") for score in game.scores[-1]]
            if game.game == "trash":
                sums = [re.compile(f" {total} cards?$") for total in game.totals]
            expect(player.page.locator(".working dd")).to_have_text(sums)
            if not game.is_over:
                player.press("Next round")
    assert game.dumps() == replay.read_bytes()
    return game


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "preset", "rules", "guests"),
    [
        (
            "Golf",
            "Four-card",
            {"rounds": 1, "max_turns": 7},
            [(HOSTILE[-1], "keys"), ("Cy", "mouse")],
        ),
        ("Trash", "Standard", {"size": 2, "wild": "J,Q,K,joker"}, [("Bob", "keys")]),
        ("Garbage", "Standard", {"size": 2, "rounds": 1, "wild": "J K"}, [("Bob", "mouse")]),
    ],
)
def test_a_whole_game_with_every_byte_checked(name, preset, rules, guests, serve, deal, visit):
    host = visit(server := serve(), way="touch")
    set_up(host, name, preset, **rules)
    host.page.locator("#people_make_forced_moves").check()
    path, players = invite(server, visit, host, guests)
    watchers = [(None, visit(server, path))] if name == "Golf" else []
    game = play_out(players, replay_of(server, path))
    pages = [Visitor(server.url).request("GET", each).body for each in ("/", path)]
    for seat, player in [*enumerate(players), *watchers]:
        expect(player.page.locator("#headline")).to_have_text(
            tg.narrate(game.events[-1], game.players)
        )
        assert sorted(player.page.locator(".seat bdi").all_text_contents()) == sorted(game.players)
        player.check_all_that_was_sent(pages, game, seat)


@pytest.mark.slow
def test_against_a_bot_from_the_first_page_to_the_review_and_a_rematch(serve, deal, visit):
    player = visit(server := serve(), way="touch")
    page = player.page
    player.press(page.locator(".tile", has_text="Golf"))
    player.press("Play")
    expect(page).to_have_title(re.compile("^Your turn"))
    replay = replay_of(server, urlsplit(page.url).path)
    player.press("Hint")
    expect(page.locator("#prompt")).to_have_text(tg.hint(tg.load(replay).view(0)).reason)
    expect(page.locator("#own-seat .card.hint")).to_have_count(1)
    player.press("Table")
    player.press("Let a bot play: Player")
    player.press("Close")
    with page.expect_download() as download:
        player.press(page.get_by_role("link", name="Save replay"))
    assert download.value.suggested_filename.endswith("-1.jsonl.txt")
    assert download.value.path().read_bytes() == replay.read_bytes() and tg.validate(replay)
    player.press(page.get_by_role("link", name="Review"))
    expect(page.get_by_label("Whose choices")).to_have_value("0")
    expect(page.locator("#caveat")).to_contain_text("choices made for a player")
    player.press(page.get_by_role("link", name="Back to the table"))
    player.press("Take my seat back")
    player.press("Rematch")
    expect(page.locator("#own-seat button.back")).to_have_count(6)


@pytest.mark.slow
def test_a_phone_comes_back_to_its_seat_and_a_double_tap_is_one(serve, deal, visit):
    def sleep(is_hidden):
        bob.page.evaluate(
            "value => { Object.defineProperty(document, 'hidden', {value, configurable: true});"
            " document.dispatchEvent(new Event('visibilitychange')); }",
            is_hidden,
        )

    deal(stack="Jc 9c 8c 7c Qc")
    ann = visit(server := serve())
    set_up(ann, "Trash", size=2)
    ann.page.locator('[data-rule="take_any"]').select_option("yes")
    ann.page.locator("#people_make_forced_moves").check()
    path, (_, bob) = invite(server, visit, ann, [("Bob", "touch")])
    ann.spot("discard").dblclick(delay=40)  # the second would put the queen back
    ann.pressed_at = time.monotonic()
    expect(ann.page.locator("#prompt")).to_contain_text("Where does the Q♣ go?")
    ann.press(ann.spot("0:1"))
    expect(ann.page.locator("#prompt")).to_contain_text("The queen has no slot")
    sleep(True)
    expect(ann.page.locator('[data-seat="1"] small')).to_have_text("away")
    ann.page.reload()
    ann.press(ann.spot("discard"))
    expect(ann.page.get_by_role("button", name="Let a bot play")).to_be_visible()
    sleep(False)
    expect(bob.page.locator("#headline")).to_have_text("Your turn")
    server.close()
    expect(bob.page.get_by_role("alert")).to_contain_text("cannot be reached")
    serve(port=urlsplit(server.url).port)
    expect(bob.page.get_by_role("alert")).to_be_hidden()
    bob.press(bob.spot("stock"))
    expect(ann.page.locator("#recent-moves li").first).to_have_text("Bob draws a card.")
    assert tg.load(replay_of(server, path)).actions == ("take", "discard", "draw")


@pytest.mark.slow
def test_ones_own_cards_and_the_prompt_are_in_sight_at_a_full_table(serve, visit):
    player = visit(serve())
    player.press(player.page.locator(".tile", has_text="Trash"))
    player.page.locator("#bot-count").fill("11")
    player.press("Play")
    for width, height in [(390, 720), (844, 340), (1366, 650)]:
        player.page.set_viewport_size({"width": width, "height": height})
        for part in ("#own-seat", ".pile >> nth=0", ".pile >> nth=2", "#prompt", "#controls"):
            expect(player.page.locator(part)).to_be_in_viewport(ratio=0.99)
    player.page.set_viewport_size({"width": 390, "height": 720})
    expect(player.page.locator("#offscreen-count")).to_have_text(re.compile(r"\d+ more"))


@pytest.mark.slow
def test_the_largest_layout_fits_the_smallest_phone(serve, visit):
    player = visit(serve())
    player.page.set_viewport_size({"width": 320, "height": 568})
    set_up(player, "Golf", rows=3, columns=5)
    player.press("Play")
    expect(player.page.locator("#own-seat")).to_be_in_viewport(ratio=0.99)


@pytest.mark.slow
def test_tapping_next_round_again_neither_deals_nor_knocks(serve, deal, visit):
    ann = visit(server := serve(), way="touch")
    set_up(ann, "Golf", "Four-card", max_turns=1)
    _, (_, bob) = invite(server, visit, ann, [("Bob", "touch")])
    for pile in ("stock", "discard"):
        ann.press(ann.spot(pile))
        expect(ann.spot("0:1")).to_have_count(int(pile == "stock"))
    for player in (ann, bob):
        player.press("Next round")
        expect(player.page.locator("#controls button").first).not_to_have_text("Next round")
        assert player.page.locator("#controls button").first.is_disabled()
    bob.press("Knock")
    expect(ann.page.locator("#recent-moves")).to_contain_text("Bob knocks")


def test_house_rules_are_tried_as_they_are_typed(serve, visit):
    page = (host := visit(serve())).page
    set_up(host, "Golf", max_turns="many", target=100)
    expect(page.locator("#rule-error")).to_contain_text("Max turns must be")
    page.locator('[data-rule="max_turns"]').fill("1000")
    page.keyboard.press("Tab")
    expect(page.locator('[data-rule="rounds"]')).to_have_value("100")
    expect(page.locator("#rule-error")).to_have_count(0)
    expect(page.locator("#rules")).to_contain_text("once a total reaches 100")


def test_a_late_answer_does_not_undo_a_return_to_the_standard_rules(serve, visit):
    page, held_requests = (host := visit(serve())).page, []
    page.route("**/rules", lambda route: held_requests.append(route))
    set_up(host, "Golf", target=100)
    page.locator("#reset").click()
    page.wait_for_timeout(200)
    assert "target=100" in held_requests[-1].request.post_data
    for route in held_requests:
        route.continue_()
    page.wait_for_timeout(500)
    assert "once a total reaches" not in page.locator("#rules").text_content()


def test_a_setup_that_an_earlier_release_stored_is_remembered(serve, visit):
    page = visit(serve()).page
    setup = {"game": "trash", "rules": [], "bots": 3, "bot": "expert"}
    setup |= {"hints": False, "manual": True, "memory": False}
    page.evaluate("(text) => localStorage.setItem('setup', text)", json.dumps(setup))
    page.reload()
    expect(page.locator("#bot-count")).to_have_value("3")
    expect(page.locator("#allows_hints")).not_to_be_checked()
    expect(page.locator("#people_make_forced_moves")).to_be_checked()


def test_a_page_that_cannot_show_a_state_asks_to_be_reloaded(serve, visit):
    page = (host := visit(serve())).page
    host.press("Play")
    expect(page.locator("#card-table")).to_be_visible()
    page.route("**/stream?*", lambda route: route.fulfill(body="data: {}\n\n"))
    page.evaluate("() => { window.reportError = () => {}; dispatchEvent(new Event('online')); }")
    expect(page.locator("#toast")).to_contain_text("Reload it")


@pytest.mark.slow
def test_heartbeats_go_on_when_a_table_that_was_gone_is_back(serve, visit):
    page = (host := visit(serve())).page
    host.press("Play")
    expect(page.locator("#card-table")).to_be_visible()
    page.route("**/stream?*", lambda route: route.fulfill(status=404), times=1)
    for shown in ("#gone", "#card-table"):
        page.evaluate("() => { dispatchEvent(new Event('online')); }")
        expect(page.locator(shown)).to_be_visible()
    assert page.wait_for_event(
        "response", lambda it: it.url.endswith("/heartbeat"), timeout=12000
    ).ok


def test_rules_that_could_not_be_read_cannot_be_replaced(serve, visit):
    page = visit(serve(), "/#table=nosuchtable").page
    expect(page.locator("#form-error")).to_contain_text("table")
    expect(page.locator("#save")).to_be_hidden()


@pytest.mark.parametrize("typed", ["Kh: -2, 10d: 1", '{"Kh": -2, "10d": 1}'])
def test_the_form_offers_house_rules_and_the_table_obeys_them(typed, serve, visit, tmp_path):
    host = visit(serve(), "/", "mouse")
    page = host.page
    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("Keep face up").check()
    page.get_by_label("Card points").check()
    points = page.locator('[data-house="card_points"] [data-setting]')
    points.fill("Kh: -2, Zd: 1")
    points.blur()
    expect(page.locator("#rule-error")).to_contain_text('found "Zd"')
    points.fill(typed)
    host.press("Play")
    expect(page.locator("#card-table")).to_be_visible()
    expect(page.locator("#card-table")).not_to_contain_text("shows")
    (replay,) = (tmp_path / "tables").glob("*.jsonl")
    assert tg.load(replay).rules.to_dict()["house"] == [
        {"name": "card_points", "points": {"Kh": -2, "Td": 1}},
        {"name": "keep_face_up"},
    ]
    page.goto(page.url.partition("/t/")[0])
    expect(points).to_have_value(typed.replace(" ", ""))  # the form remembers it


@pytest.mark.slow
def test_an_evening_in_which_the_hosts_phone_dies_and_another_person_joins(
    serve, deal, visit, monkeypatch
):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 10)  # a page sends a heartbeat every 8
    ann = visit(server := serve(), way="touch")
    set_up(ann, "Golf", max_turns=2, flips=0)
    path, (_, bob) = invite(server, visit, ann, [("Bob", "touch")])
    ann.wire.is_dead = True
    expect(bob.page.locator("#prompt")).to_have_text("Ann, the host, is away.", timeout=15_000)
    bob.press("Be the host")
    cy = visit(server, path, "touch")
    cy.press("Ask for Ann's seat")
    code = re.search(r"\d+", cy.page.locator("#seat-notices p").inner_text())[0]
    expect(bob.page.locator("#seat-notices")).to_contain_text(f"code {code} asks for Ann's seat")
    bob.press("Decline")
    bob.press("Let a bot play")
    bob.press(bob.spot("stock"))
    bob.press(bob.spot("1:1"))
    expect(cy.page.locator("#prompt")).to_contain_text("ask the host to press Change players")
    bob.press("Change players or rules")
    cy.page.get_by_label("Your name").fill("Cy")
    cy.press("Join")
    expect(bob.page.locator("#lobby-seats li")).to_have_count(3)
    time.sleep(0.6)
    bob.page.get_by_role("button", name="Remove: Ann").dblclick(delay=80)
    expect(bob.page.locator("#lobby-seats bdi")).to_have_text(["Bob", "Cy"])
    bob.press(bob.page.get_by_role("link", name="Change rules"))
    expect(bob.page.locator('[data-rule="max_turns"]')).to_have_value("2")
    bob.page.locator(".tile", has_text="Garbage").click()
    expect(cy.page.locator("#lobby-seats li").first).to_have_text("Bob host")
    bob.press("Use these rules")
    expect(cy.page.locator("#lobby-title")).to_have_text("Garbage")
    bob.press("Deal")
    cy.press("Scores")
    cy.page.locator("#history summary").click()
    first = tg.load(replay_of(server, path))
    expect(cy.page.locator("#history td:last-child")).to_have_text([*map(str, first.totals)])
    second = tg.load(replay_of(server, path, 2))
    assert (second.game, second.players) == ("garbage", ("Bob", "Cy"))


def test_the_first_page_keeps_what_was_typed(serve, visit):
    page = (host := visit(server := serve())).page
    set_up(host, "Golf", rounds=3)
    page.keyboard.press("Enter")
    page.locator("#preset").select_option("Classic")
    expect(page.locator("#summary")).to_have_text(re.compile("A 2 is -2.*after 3 rounds"))
    assert not list(server.folder.glob("*.json"))
    page.locator(".tile", has_text="Garbage").click()
    page.locator("#bot-count").fill("4")
    for name, value in (("size", "9"), ("decks", "1")):
        page.locator(f'[data-rule="{name}"]').fill(value)
    host.press("Play")
    expect(page.locator("#card-table")).to_be_visible()
    rules = tg.load(replay_of(server, urlsplit(page.url).path)).rules
    assert (rules.size, rules.decks) == (9, 1)
    page.goto(host.wire.url)
    for field, value in (
        ("#bot-count", "4"),
        ('[data-rule="size"]', "9"),
        ('[data-rule="skip"]', "Q"),
    ):
        expect(page.locator(field)).to_have_value(value)


def test_a_late_default_does_not_spoil_what_is_being_typed(serve, visit):
    page = (host := visit(serve())).page
    set_up(host, "Garbage")
    expect(size := page.locator('[data-rule="size"]')).to_have_value("9")
    held_requests = []
    page.route("**/rules", lambda route: held_requests.append(route))
    page.locator("#bot-count").fill("4")
    size.select_text()
    while not held_requests:
        page.wait_for_timeout(20)
    held_requests[0].continue_()
    expect(size).to_have_value("10")
    page.keyboard.type("8")
    expect(size).to_have_value("8")
