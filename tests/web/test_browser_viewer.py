"""The viewer in headless Chromium, opened from a file."""

import re
from itertools import count

import pytest

import trashgolf as tg
from support import GAMES, HOSTILE, ROOT, played, stacked
from trashgolf.render import short_move_text
from visitors import CUT_TEXT

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright").expect

RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
SUIT_NAMES = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


def example(name):
    return tg.load(ROOT / "replays" / f"{name}.jsonl")


def spoken(card):
    if card is None or card == "Jk":
        return "joker" if card else "face down"
    return f"{RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[card[1]]}"


@pytest.fixture
def show(blank_page, tmp_path):
    page, numbers = blank_page(tmp_path.as_uri()), count()

    def open_page(game, **options):
        path = tmp_path / f"{next(numbers)}.html"
        path.write_text(tg.to_html(game, **options), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    return open_page


def cards_on(page, within="#other-seats"):
    """What a screen reader is told of each card, without its slot and marks."""
    labels = page.locator(f"{within} .card").evaluate_all("all => all.map(c => c.ariaLabel)")
    return [label.rpartition(": ")[2].partition(",")[0] for label in labels]


def place(page):
    return page.get_by_role("slider").get_attribute("aria-valuetext")


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_each_step_shows_the_engines_table(name, show):
    game = example(name)
    page, again = show(game), tg.new_game(name, seed=game.seed, players=game.players)
    for action in game.actions[:12]:
        page.keyboard.press("ArrowRight")
        again.apply(action)
        assert cards_on(page) == [spoken(card) for row in again.view(0).layouts for card in row]
    page.keyboard.press("End")
    assert cards_on(page) == [spoken(card) for row in game.events[-2].layouts for card in row]
    totals = page.locator("#scorecard table:last-child td:last-child").all_inner_texts()
    assert totals == list(map(str, game.totals))
    lines = page.locator("#chart polyline").evaluate_all("all => all.map(l => l.points.length)")
    assert lines == [len(game.scores) + 1] * len(game.players)


def test_moving_by_mouse_and_by_key(show):
    game = example("golf-nine-holes")
    page = show(game)
    for name in ("Next step", "Next step", "Previous step"):
        page.get_by_role("button", name=name).click()
    assert place(page) == "round 1, action 1"
    page.locator("#moves li").nth(7).click()
    assert place(page) == "round 1, action 7"
    assert page.locator("#caption").inner_text() == page.locator("[aria-selected]").inner_text()
    page.get_by_role("slider").click()
    assert place(page).startswith(("round 4", "round 5", "round 6"))
    page.locator("#round").select_option("3")
    assert page.locator("#caption").inner_text().startswith("Round 3:")
    for key, expected in [("]", "round 4"), ("[", "round 3"), ("Home", "round 1, action 0")]:
        page.keyboard.press(key)
        assert place(page).startswith(expected)
    page.get_by_role("button", name="End").click()
    assert place(page) == f"round 9, action {game.action_count}"


@pytest.mark.slow
def test_play_and_pause(browser):
    page = browser.new_page()  # of its own, as a clock cannot be put back
    page.set_content(tg.to_html(example("golf")))
    page.clock.install()
    page.clock.pause_at(2e9)
    page.keyboard.press(" ")
    page.clock.run_for(2800)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(5000)
    assert place(page) == "round 1, action 3"
    page.close()


@pytest.mark.slow
def test_switching_eyes(show):
    game = example("golf")
    page = show(game)
    assert set(cards_on(page)) == {"face down"}
    page.get_by_label("Show").select_option(label="All cards")
    assert cards_on(page) == [spoken(card) for row in game.events[0].layouts for card in row]
    page.locator("#moves li").nth(5).click()
    for eyes, held, told in [("Ann", "6 of hearts", "6♥"), ("Bob", "face down", "a card")]:
        page.get_by_label("Show").select_option(label=f"{eyes}'s eyes")
        assert cards_on(page, "#piles")[1] == held
        assert page.locator("#caption").inner_text() == f"Ann draws {told}."
    assert show(game, seat=1).locator("#viewpoint option").all_inner_texts() == ["Bob's eyes"]


@pytest.mark.slow
def test_a_face_down_card_shows_only_to_the_eyes_that_know_it(show):
    page = show(
        tg.new_game("golf", rules="four-card", stack="Ac 2c 3d 4d 5c 6c 7h 8h"), reveal=True
    )
    for eyes, cards, told in [("P0", ["3", "4"], "3♦"), ("P1", ["7", "8"], "7♥")]:
        page.get_by_label("Show").select_option(label=f"{eyes}'s eyes")
        assert [card[0] for card in cards_on(page) if card != "face down"] == cards
        assert [card for card in ("3♦", "7♥") if card in page.locator("#caption").inner_text()] == [
            told
        ]


@pytest.mark.slow
def test_each_players_costly_choices_open_on_the_table_as_it_stood(show):
    game = stacked("golf", ["Jk Q 5 / 6 7 8", "2 3 4 / 5 6 7", "9 9 8 / 8 4 3"], "J K", rounds=2)
    played(game, "flip 1, flip 2, " * 3 + "draw, place 1")  # a king over the joker
    tg.play(game, ["random", "greedy", "random"])
    decisions = sorted(tg.analyze(game).decisions, key=lambda it: it.severity, reverse=True)
    page = show(game, analyze=True)
    for seat in (2, 1, 0):
        page.get_by_label("Whose choices").select_option(str(seat))
        marked = [d for d in decisions if d.mark and d.player == seat]
        losses = re.findall(r"lost ([\d.]+)", page.locator("#costly-choices").inner_text())
        assert losses == [f"{it.values[it.best] - it.values[it.played]:.2f}" for it in marked]
    rank, choice = next((i, d) for i, d in enumerate(marked) if d.at == 7)
    page.locator("#costly-choices li").nth(rank).click()
    view = game.at(choice.at).view(0)
    assert cards_on(page) == [spoken(card) for row in view.layouts for card in row]
    for tag, move in [("played", choice.played), ("better", choice.best)]:
        assert page.locator(f".card.{tag}").get_attribute("data-spot") == f"0:{move.slot}"
        assert short_move_text(view, move) in page.locator("#verdict").inner_text()
    assert choice.reason in page.locator("#verdict").inner_text()


@pytest.mark.slow
def test_the_keys_keep_their_meaning_and_a_list_is_one_stop(show):
    page = show(tg.play("golf", ["random"] * 2, seed=1, rules={"rounds": 2}), analyze=True)
    menus = page.locator("select").evaluate_all("all => all.map(menu => menu.value)")
    for control in ("#viewpoint", "#round", "#reviewed-player", "#step-slider", "#last", "#moves"):
        page.locator(control).focus()
        for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft", " ", " "):
            page.keyboard.press(key)
        assert page.locator("#step-slider").input_value() == "1", control
    assert page.locator("select").evaluate_all("all => all.map(menu => menu.value)") == menus
    page.keyboard.press("ArrowDown")
    assert page.locator("#step-slider").input_value() == "2"
    for stop in ("#costly-choices", "#reviewed-player"):
        page.keyboard.press("Shift+Tab")
        expect(page.locator(stop)).to_be_focused()


@pytest.mark.slow
def test_reload_back_and_a_link_keep_the_position(show):
    page = show(example("trash"))
    page.get_by_label("Show").select_option("1")
    for key in ("]", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    here, link, cards = place(page), page.url, cards_on(page, "#card-table")
    page.get_by_role("button", name="End").click()
    assert place(page) != here
    for come_back in (page.go_back, page.reload, lambda: (page.goto(link[:-9]), page.goto(link))):
        come_back()
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", here)
        assert (page.get_by_label("Show").input_value(), cards_on(page, "#card-table")) == (
            "1",
            cards,
        )
    page.goto(link.partition("#")[0] + "#step=x&eyes=9")
    expect(page.get_by_label("Show")).to_have_value("played")


@pytest.mark.slow
def test_it_says_how_to_win_who_was_skipped_and_how_the_game_ended(show):
    game = played(stacked("garbage", ["A 2", "3 4", "5 6"], "9 Q", size=2), "draw, discard")
    page = show(game)
    page.keyboard.press("End")
    assert page.locator(".seat h2").all_text_contents() == ["P0", "P1skipped", "P2"]
    assert "after 9 rounds wins.\n\nUnfinished" in page.locator("header").inner_text()
    game.forfeit(2)
    assert "P2 resigns." in show(game).locator("header").inner_text()
    page = show(example("trash"))
    page.keyboard.press("]")
    assert "one card fewer" in page.locator("#caption").inner_text()


@pytest.mark.slow
def test_no_number_of_a_long_scorecard_is_cut(show):
    rules = {"rounds": 40, "flips": 0, "max_turns": 1, "points.K": -200}
    page = show(tg.play("golf", ["random"] * 12, seed=1, rules=rules))
    page.set_viewport_size({"width": 320, "height": 640})
    page.locator("#round").select_option("27")
    assert page.locator("#scorecard td").count() == 12 * 41 and page.evaluate(CUT_TEXT) == []
    assert page.locator("#scorecard thead .current").inner_text() == "27"


@pytest.mark.slow
def test_it_opens_on_the_losers_choices_and_keeps_their_cards_from_other_eyes(show):
    game = tg.play("golf", ["greedy", "random"], seed=3, rules=["four-card", {"rounds": 3}])
    page = show(game, analyze=True)
    assert game.winners == (0,) and page.get_by_label("Whose choices").input_value() == "1"
    items = page.locator("#costly-choices li")
    items.first.click()
    assert (
        page.locator('[data-seat="1"] .card.known-face-down').count()
        and page.locator("#verdict").inner_text()
    )
    page.keyboard.press("ArrowRight")
    page.locator("#costly-choices").press("ArrowDown")
    assert items.nth(1).get_attribute("aria-selected") == "true"
    page.locator("#viewpoint").select_option("0")
    at = int(place(page).rpartition(" ")[2])
    assert cards_on(page, '[data-seat="1"]') == [*map(spoken, game.at(at).view(0).known[1])]
    assert not re.search("[♣♦♥♠]", page.locator("#verdict").inner_text() + items.first.inner_text())


@pytest.mark.slow
def test_play_pauses_on_a_score_in_which_missing_slots_are_marked(show):
    game = tg.play("garbage", ["greedy"] * 2, seed=1, rules={"size": 3, "rounds": 2})
    page = show(game)
    page.keyboard.press("]")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Play", exact=True).click()
    page.locator(".working").wait_for()
    assert page.locator("#play").inner_text() == "Play"
    assert page.locator(".card.missing").count() == sum(game.scores[0]) > 0
    assert "still face down" in page.locator("#working").inner_text()
    assert re.search(r"P\d finished", page.locator("#caption").inner_text())


@pytest.mark.slow
def test_hostile_names_stay_text(show):
    names = [*HOSTILE, "{{script}}", "<!--<script>", "__proto__"]
    game = tg.new_game("golf", players=names, seed="</script>", rules={"flips": 5})
    while not game.is_over:
        game.apply(game.legal_actions()[-1])
    page = show(game, analyze=True)
    page.keyboard.press("End")
    shown = [name.replace("\u2028", "\\u2028") for name in names]
    assert page.locator(".seat bdi").all_text_contents() == shown
    assert all(name in page.title() for name in shown)
    assert page.locator("img, script").count() == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "preset", "seats"), [("golf", "2x4", 2), ("golf", "3x3", 12), ("trash", None, 12)]
)
def test_the_mover_and_the_advice_are_in_sight(name, preset, seats, show):
    names = [f"{'W' * 38}{seat}" for seat in range(seats)]
    rules = [preset, {"rounds": 1, "max_turns": 14 if preset else seats}]
    game = tg.play(name, ["random"] * seats, names=names, seed=1, rules=rules)
    page = show(game, analyze=bool(preset))
    if preset:
        page.locator("#costly-choices li").first.click()
    else:
        page.keyboard.press("End")
        page.keyboard.press("ArrowLeft")
    words = ".move-comparison" if preset else "#caption"
    for width, height in [(390, 720), (844, 340), (1366, 650)]:
        page.set_viewport_size({"width": width, "height": height})
        for part in (".seat.active", ".pile >> nth=0", ".pile >> nth=2", words, "#controls"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_it_follows_light_and_dark(show):
    def brightness(part):
        colour = page.evaluate(f"getComputedStyle(document.body).{part}")
        return sum(map(int, colour[4:-1].split(","))) / 3

    page = show(example("golf"))
    page.emulate_media(color_scheme="light")
    assert brightness("backgroundColor") > 200 > 60 > brightness("color")
    page.emulate_media(color_scheme="dark")
    assert brightness("color") > 200 > 60 > brightness("backgroundColor")


def test_every_control_and_picture_has_a_name_for_a_screen_reader(show):
    page = show(example("trash"))
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    roles = {"button", "slider", "combobox", "image", "region"}
    nodes = [node for node in tree if node.get("role", {}).get("value") in roles]
    assert {node["role"]["value"] for node in nodes} == roles
    assert all(node["name"]["value"] for node in nodes)
