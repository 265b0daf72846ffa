"""The viewer in headless Chromium."""

import shutil

import pytest

import trashgolf as tg
from support import GAMES, HOSTILE, ROOT

playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright")

PHONE = {"width": 360, "height": 740}
RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
SUIT_NAMES = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


def example(name):
    return tg.load(ROOT / "replays" / f"{name}.jsonl")


def spoken(card):
    if card is None or card == "Jk":
        return "joker" if card else "face down"
    return f"{RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[card[1]]}"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("browser tests need Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Open a game's page offline. Any error, dialog or request fails the test."""
    context, trouble = browser.new_context(offline=True), []

    def open_page(game, **options):
        path = tmp_path / "page.html"
        path.write_text(tg.to_html(game, **options), encoding="utf-8")
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert not trouble


def cards_on(page, within="#seats"):
    """What a screen reader is told of each card, without its slot and marks."""
    labels = page.locator(f"{within} .card").evaluate_all("all => all.map(c => c.ariaLabel)")
    return [label.rpartition(": ")[2].partition(",")[0] for label in labels]


def place(page):
    return page.get_by_role("slider").get_attribute("aria-valuetext")


@pytest.mark.parametrize("name", GAMES)
def test_each_step_shows_the_engines_table(name, show):
    game = example(name)
    page, again = show(game), tg.new_game(name, seed=game.seed, players=game.players)
    for action in game.actions[:24]:
        page.keyboard.press("ArrowRight")
        again.apply(action)
        assert cards_on(page) == [spoken(card) for row in again.view(0).layouts for card in row]
    page.keyboard.press("End")
    assert cards_on(page) == [spoken(card) for row in game.events[-2].layouts for card in row]
    totals = page.locator("#scorecard tbody tr").last.locator("td").all_inner_texts()
    assert totals == list(map(str, game.totals))
    lines = page.locator("#chart polyline").evaluate_all("all => all.map(l => l.points.length)")
    assert lines == [len(game.scores) + 1] * len(game.players)


def test_moving_by_mouse_and_by_key(show):
    game = example("golf-nine-holes")
    page = show(game)
    for name in ("Next step", "Next step", "Previous step"):
        page.get_by_role("button", name=name).click()
    assert place(page) == "round 1, action 1"
    page.locator("#moves button").nth(7).click()
    assert place(page) == "round 1, action 7"
    assert page.get_by_role("status").inner_text() == page.locator("[aria-current]").inner_text()
    page.get_by_role("slider").click()
    assert place(page).startswith(("round 4", "round 5", "round 6"))
    page.get_by_label("Round", exact=False).first.select_option("3")
    assert page.get_by_role("status").inner_text().startswith("Round 3:")
    for key, expected in [("]", "round 4"), ("[", "round 3"), ("Home", "round 1, action 0")]:
        page.keyboard.press(key)
        assert place(page).startswith(expected)
    page.get_by_role("button", name="End").click()
    assert place(page) == f"round 9, action {game.action_count}"


def test_play_and_pause(show):
    page = show(example("golf"))
    page.clock.install()
    page.clock.pause_at(2e9)
    page.keyboard.press(" ")
    page.clock.run_for(2800)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(5000)
    assert place(page) == "round 1, action 3"


def test_switching_eyes(show):
    game = example("golf")
    page = show(game)
    assert set(cards_on(page)) == {"face down"}
    page.get_by_label("Show").select_option(label="All cards")
    assert cards_on(page) == [spoken(card) for row in game.events[0].layouts for card in row]
    page.locator("#moves button").nth(5).click()
    for eyes, held, told in [("Ann", "6 of hearts", "6♥"), ("Bob", "face down", "a card")]:
        page.get_by_label("Show").select_option(label=f"{eyes}'s eyes")
        assert cards_on(page, "#piles")[-1] == held
        assert page.get_by_role("status").inner_text() == f"Ann draws {told}."
    assert show(game, seat=1).locator("#eyes option").all_inner_texts() == ["Bob's eyes"]


def test_a_face_down_card_shows_only_to_the_eyes_that_know_it(show):
    page = show(tg.new_game("golf", rules="four-card", stack="Ac 2c 3d 4d 5c 6c 7h 8h"))
    for eyes, cards, told in [("P0", ["3", "4"], "3♦"), ("P1", ["7", "8"], "7♥")]:
        page.get_by_label("Show").select_option(label=f"{eyes}'s eyes")
        assert [card[0] for card in cards_on(page) if card != "face down"] == cards
        assert [card for card in ("3♦", "7♥") if card in page.locator("#caption").inner_text()] == [
            told
        ]


def test_the_costliest_choice_leads_to_its_better_move(show):
    game = example("golf")
    worst = max(tg.analyze(game).decisions, key=lambda decision: decision.loss)
    page = show(game, analyze=True)
    page.locator("#costliest button").first.click()
    verdict = page.get_by_role("region", name="Analysis of this move").inner_text()
    assert f"{worst.mark}: {worst.best} was {worst.loss:.2f} points better" in verdict
    assert worst.mark in page.locator("[aria-current]").inner_text()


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


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seats", [2, 12])
def test_it_fits_a_phone(name, seats, show):
    names = [f"{'W' * 38}{seat}" for seat in range(seats)]
    page = show(tg.new_game(name, players=names, seed=1))
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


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
