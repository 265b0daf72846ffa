"""The error rates of `simulate --sprt`, and the games that it saves.

Real deals are played once. Each simulated test then draws from two pools of them, mixed so that the
first bot gains exactly nothing, or exactly the margin. A test of fixed length is told the variance.

python tests/benchmarks/sequential.py [TESTS]
"""

import sys
from io import BytesIO
from random import Random
from statistics import NormalDist, fmean

import trashgolf as tg
from trashgolf.arena.accumulator import total_margin_and_round_count
from trashgolf.arena.deals import GameResult
from trashgolf.arena.sprt import SequentialTest

TESTS = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
STARTER = "py:docs/examples/starter_bot.py:choose"
GREEDY = tg.builtin_bot("greedy")


def throws(view, rng):
    """Plays to lose: it takes what is dear, and puts it over what is cheap."""

    def points(card):
        return 5 if card is None else view.rules.points[card if card == "Jk" else card[0]]

    if view.phase == "start":
        return "take" if points(view.discard[-1]) > 7 else "draw"
    if not view.held:
        return view.legal[-1]
    slots = [move for move in view.legal if move.slot]
    cheapest = min(slots, key=lambda move: points(view.layouts[view.seat][move.slot - 1]))
    return cheapest if points(view.held) > 7 else "discard"


def slips(view, rng):
    """As `greedy`, but now and then it makes a random move."""
    return rng.choice(view.legal) if rng.random() < 0.015 else GREEDY(view, rng)


def pool(game, first, second, deals):
    out = BytesIO()
    tg.simulate(game, [first, second], names=["0", "1"], games=2 * deals, seed="pool", out=out)
    games = [
        GameResult(tuple(map(int, game.players)), game.scores, game.winners, 0, None, None)
        for game in tg.load_all(out.getvalue())
    ]
    return list(zip(games[::2], games[1::2], strict=True))


def swapped(deals):
    return [[game._replace(seating=game.seating[::-1]) for game in deal] for deal in deals]


def measure(worse, better, margin, truth, rng):
    """The share of wrong answers, the mean number of games, and the variance of a deal."""
    leads = [[total_margin_and_round_count(0, deal) for deal in deals] for deals in (worse, better)]
    below, above = (fmean(x - truth * y for x, y in pairs) for pairs in leads)
    share = below / (below - above)
    assert 0 <= share <= 1

    def expected(function):
        low, high = (fmean(function(*pair) for pair in pairs) for pairs in leads)
        return (1 - share) * low + share * high

    variance = expected(lambda x, y: (x - truth * y) ** 2) / expected(lambda x, y: y) ** 2
    wrong = games = 0
    for _ in range(TESTS):
        test = SequentialTest(margin)
        while test.decision == "undecided":
            test.add_deal(rng.choice(better if rng.random() < share else worse))
            games += 2
        wrong += (test.decision == "better") != (truth > 0)
    return wrong / TESTS, games / TESTS, variance


def main():
    unlike = pool("golf", "greedy", STARTER, 3000)
    alike = pool("golf", "greedy", "greedy", 3000)
    slight = pool("golf", "greedy", slips, 6000)
    thrown = pool("golf", "greedy", throws, 300)
    rarely = alike + swapped(thrown[:10])
    trash = pool("trash", "greedy", "random", 500)
    for name, deals in (("slips", slight), ("throws", thrown)):
        leads = [total_margin_and_round_count(0, deal)[0] / 2 for deal in deals]
        print(f"{name} loses {fmean(leads):.2f} a round, in {fmean(map(bool, leads)):.0%} of deals")
    cases = [
        ("unlike", swapped(unlike), unlike, 1),
        ("alike in most deals", swapped(slight), slight, 0.3),
        ("alike, but for a rare thrown deal", rarely, thrown, 0.5),
        ("alike, but for a rare thrown deal", rarely, thrown, 3),
        ("small gains, and a rare thrown deal", swapped(thrown), slight, 0.3),
        ("unlike, in Trash", swapped(trash), trash, 0.03),
    ]
    print("| bots | margin | wrongly `better` | wrongly `not-better` | games | fixed | saved |")
    rng = Random(1)
    for name, worse, better, margin in cases:
        found = [measure(worse, better, margin, truth, rng) for truth in (0, margin)]
        errors, games, variances = zip(*found, strict=True)
        spread = sum(variance**0.5 for variance in variances)
        fixed = 2 * (NormalDist().inv_cdf(0.95) * spread / margin) ** 2
        print(
            f"| {name} | {margin} | {errors[0]:.1%} | {errors[1]:.1%} | {fmean(games):,.0f} "
            f"| {fixed:,.0f} | {1 - fmean(games) / fixed:.0%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
