"""Every sentence of a hint's reason, checked against the engine under random rules."""

import re
from itertools import islice
from math import sqrt
from random import Random
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import positions
from trashgolf.engine.golf.score import scorer_for
from trashgolf.render import move_in_words, percent
from trashgolf.render.rulebook import rank_name

NUMBER, MOVE = r"(-?[\d.]+)", r"(.+?)"
CHECKS = {}


def claim(pattern):
    return lambda check: CHECKS.setdefault(pattern, check)


class Case:
    """A view with its advised move. Averages are taken over samples of the hidden cards."""

    def __init__(self, view, hint, move):
        self.view, self.hint, self.move, self.seat = view, hint, move, view.seat
        rng = Random(0)
        self.samples = [view.sample(rng, one_round=True) for _ in range(200)]

    def named(self, words):
        (move,) = (it for it in self.view.legal if move_in_words(self.view, it) == words)
        return move

    def after_turn(self, move):
        """A flip that follows a discard is passed, if it may be."""
        game = after(self.samples[0], move)
        return after(game, game.legal_actions()[0]) if game.view(None).phase == "flip" else game

    def goes_out(self, move):
        return self.after_turn(move)._round.out_seat == self.seat

    def scores(self, move=None, card=None, seat=None):
        """The layout's score in each sample, with the card laid as that move would lay it."""
        layouts = [[*it._round.layouts[self.seat if seat is None else seat]] for it in self.samples]
        for layout in layouts if move and move.startswith("place") else ():
            layout[int(move[6:]) - 1] = card or self.view.held
        return scorer_for(self.view.rules).scores(layouts)


def after(game, move):
    game = game.copy()
    game.apply(move)
    return game


def is_mean_of(figure, values):
    # Rare cards can be missing from the samples altogether, which their spread would not show.
    error = 5 * stdev(values) / sqrt(len(values)) + 0.02 * max(map(abs, values)) + 0.3
    return abs(float(figure) - fmean(values)) <= error


@claim("It is the only move")
def _(case):
    return len(case.view.legal) == 1


@claim("You (go out|stay in)")
def _(case, what):
    return case.goes_out(case.move) == (what == "go out") and any(
        map(case.goes_out, case.view.legal)
    )


@claim("Whoever goes out pays a penalty if another player scores less")
def _(case):
    return case.view.rules.out_penalty or case.view.rules.out_doubles


@claim("That (cancels the column|cancels slots .*|makes a block)")
def _(case, what):
    layouts = (after(it, case.move)._round.layouts[case.seat] for it in case.samples[:5])
    kind, scorer = "block" if "block" in what else "cancel", scorer_for(case.view.rules)
    if scorer.pairs_anywhere or kind == "block":  # a hidden card can change which cards pair up
        return all(any(item.label == kind for item in scorer.score_items(it)) for it in layouts)
    slots = [*map(int, re.findall(r"\d+", what))]
    width = case.view.rules.columns
    slots = slots or range(
        (case.move.slot - 1) % width + 1, width * case.view.rules.rows + 1, width
    )
    mask = sum(1 << slot - 1 for slot in slots)
    return case.move.slot in slots and all(
        (kind, mask) in [it[:2] for it in scorer.score_items(cards)] for cards in layouts
    )


@claim(f"It takes your expected score from {NUMBER} to {NUMBER}")
def _(case, before, then):
    return is_mean_of(before, case.scores()) and is_mean_of(then, case.scores(case.move))


@claim(f"Your expected score stays {NUMBER}")
def _(case, score):
    return case.move.kind != "place" and is_mean_of(score, case.scores())


@claim(f"A face-down card averages {NUMBER} points")
def _(case, mean):
    cards = (it._round.layouts[case.seat][case.move.slot - 1] for it in case.samples)
    return is_mean_of(mean, [case.view.rules.points[tg.rank(card)] for card in cards])


@claim(f"A card from the stock can save you {NUMBER} points on average")
def _(case, saved):
    """The slot is chosen for each rank, without sight of the face-down cards."""
    drawn = [it._round.stock[-1] for it in case.samples]
    now, slots = case.scores(), range(1, len(case.view.layouts[0]) + 1)
    best = {}
    for rank in set(map(tg.rank, drawn)):
        by_slot = [case.scores(f"place {slot}", rank) for slot in slots]
        best[rank] = min([now, *by_slot], key=fmean)
    return is_mean_of(saved, [now[i] - best[tg.rank(card)][i] for i, card in enumerate(drawn)])


@claim(f"If you {MOVE}, it is {NUMBER}(?: for now, but (.*))?")
def _(case, words, score, drawbacks):
    rival, is_true = case.named(words), True
    for drawback in re.split(" and |, ", drawbacks or "") if drawbacks else ():
        if drawback == "you would go out":
            is_true &= case.goes_out(rival)
        elif drawback == "you would turn no card up":
            is_true &= (
                case.after_turn(rival)._round.down_masks[case.seat]
                == case.samples[0]._round.down_masks[case.seat]
            )
        elif gap := re.fullmatch(f"your lead at the end is expected to be {NUMBER} less", drawback):
            is_true &= f"{case.hint.values[case.move] - case.hint.values[rival]:.1f}" == gap[1]
        else:
            saved, name = re.fullmatch(
                f"the next player could save {NUMBER} points with the (.+)", drawback
            ).groups()
            game = case.after_turn(rival)
            card, seat = game.view(None).discard[-1], game.player
            slots = range(1, len(case.view.layouts[0]) + 1)
            laid = min((case.scores(f"place {slot}", card, seat) for slot in slots), key=fmean)
            gains = [now - then for now, then in zip(case.scores(seat=seat), laid, strict=True)]
            is_true &= rank_name(tg.rank(card)) == name and is_mean_of(saved, gains)
    return is_true and is_mean_of(score, case.scores(rival))


@claim(f"Your chance to win the game is (.+%) if you {MOVE}, and (.+%) if you {MOVE}")
def _(case, ours, words, theirs, other):
    chances, rival = case.hint.win_chances, case.named(other)
    is_better = case.named(words) == case.move and chances[case.move] > chances[rival]
    return is_better and (ours, theirs) == (percent(chances[case.move]), percent(chances[rival]))


@claim(
    f"(In playouts|On average) that does (?:{NUMBER} points (better|worse) than|as well as) "
    f"if you {MOVE}(?:, give or take .*)?"
)
def _(case, _method, points, direction, words):
    lead = case.hint.values[case.move] - case.hint.values[case.named(words)]
    return lead == pytest.approx(
        float(points or 0) * (-1 if direction == "worse" else 1), abs=0.006
    )


@claim(r"No rank that you need is scarcer: (\d+) of the (\w+)s (unseen|in the stock)")
def _(case, count, name, where):
    round = case.samples[0]._round
    hidden = [
        layout[i]
        for seat, layout in enumerate(round.layouts)
        for i in range(len(layout))
        if round.down_masks[seat] >> i & 1
    ]
    ranks = [*map(tg.rank, round.stock + hidden * (where == "unseen"))]
    counts = {move: ranks.count("A23456789T"[move.slot - 1]) for move in case.view.legal}
    is_scarcest = int(count) == counts[case.move] == min(counts.values()) < max(counts.values())
    return is_scarcest and name == rank_name("A23456789T"[case.move.slot - 1])


@claim(
    "The discard (fits|fits nowhere), and a drawn card fits (?:under |over )?(\\d+)% of the time"
)
def _(case, discard, chance):
    def fits(game, pile):
        return after(game, pile).legal_actions() != ("discard",)

    drawn = 100 * fmean(fits(it, "draw") for it in case.samples)
    return fits(case.samples[0], "take") == (discard == "fits") and abs(drawn - int(chance)) < 15


def check(view):
    """Returns the patterns that the reason used."""
    hint = tg.hint(view)
    case, used = Case(view, hint, hint.action), set()
    first, *sentences = re.split(r"\.(?: |$)", hint.reason)[:-1]
    assert first.lower() == move_in_words(view, hint.action)
    whole = case
    for sentence in sentences:
        if sentence.startswith("Then put it"):
            taken = after(case.samples[0], "take").view(view.seat)
            case = Case(taken, follow_up := tg.hint(taken), follow_up.action)
            assert sentence.endswith(f"slot {case.move.slot}")
            continue
        ((pattern, match),) = ((it, m) for it in CHECKS if (m := re.fullmatch(it, sentence)))
        assert CHECKS[pattern](whole if "chance" in pattern else case, *match.groups()), hint.reason
        is_about_going_out = sentence.startswith("You ")
        assert not is_about_going_out or not any(it.startswith("If you") for it in used)
        used.add(pattern)
    return used


@settings(max_examples=25)
@given(games(most_players=3, house=False), st.integers(0, 1000))
def test_every_sentence_is_true_under_random_rules(game, seed):
    if hasattr(game.rules, "points"):  # so that a sample of 200 says something
        rules = [game.rules, {"points": {rank: n // 40 for rank, n in game.rules.points.items()}}]
        game = tg.new_game("golf", players=game.players, seed=seed, rules=rules)
    views = [it.view(it.player) for it in islice(positions(game, seed), 150) if not it.is_over]
    for view in Random(seed).sample(views, min(3, len(views))):
        check(view)


@pytest.mark.slow
def test_every_kind_of_sentence_comes_up_and_is_true():
    layouts = ["Q 10 8 / 9 J ?", "2 3 K / 2 3 ?"]
    used = check(tg.position("golf", layouts, held="9", rules={"out_penalty": 10}))
    for name, rules in [("golf", {"out_penalty": 5}), ("golf", "four-card"), ("garbage", {})] * 2:
        options = {"seed": len(used), "rules": [rules, {"rounds": 1}]}
        game = tg.play(name, ["greedy"] * 2, **options)
        for at in range(game.action_count):
            used |= check(game.at(at).view(game.at(at).player))
    assert used == CHECKS.keys()


def test_only_a_certainty_is_0_or_100_percent():
    chances = [0, 0.005, 0.006, 0.994, 0.995, 1]
    assert [*map(percent, chances)] == ["0%", "under 1%", "1%", "99%", "over 99%", "100%"]
