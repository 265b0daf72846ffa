"""What many tests share: positions set up with a stack, and games told for a person to read."""

import json
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from random import Random

import attrs
import pytest

import trashgolf as tg
from trashgolf.core.cards import cards_in_packs
from trashgolf.render import available_house_rules

ROOT = Path(__file__).parent.parent
CONFORMANCE = ROOT / "replays" / "conformance"
GOLF = (CONFORMANCE / "valid" / "golf.jsonl").read_bytes()
COMMAND = [sys.executable, "-m", "trashgolf_cli"]
GAMES = ("golf", "trash", "garbage")
SHIPPED = [offer.name for offer in available_house_rules("golf") if "." not in offer.name]
HOSTILE = ("[bold]", "=1+1", "../x", "李", "a\u2028b", "</script><img src=x onerror=alert(1)>")


def not_on_windows(reason):
    return pytest.mark.skipif(sys.platform == "win32", reason=reason)


def with_suits(ranks):
    """Cards for ranks, each rank's suits in turn."""
    used = Counter()
    for rank in ranks.replace("/", " ").split():
        yield rank if len(rank) == 2 else rank + "cdhs"[used[rank] % 4]
        used[rank] += 1


def stacked(game, layouts, piles="", **rules):
    """A game with these layouts. `piles` is the upcard, if the rules have one, then the stock."""
    stack = list(with_suits(" ".join([*layouts, piles])))
    return tg.new_game(game, players=len(layouts), seed="rules", rules=rules, stack=[stack])


def played(game, moves):
    for move in filter(None, map(str.strip, moves.split(","))):
        game.apply(move)
    return game


def words(value):
    if isinstance(value, list):
        return (" | " if value and isinstance(value[0], list) else " ").join(map(words, value))
    return "none" if value is None else str(value)


def told(events):
    lines = []
    for event in events:
        record = event.to_dict()
        head = record.pop("type")
        if "player" in record:
            head = f"P{record.pop('player')} {head}"
        lines.append(
            f"{head}: {', '.join(f'{k} {words(v)}' for k, v in record.items())}".strip(": ")
        )
    return lines


def story(game, moves):
    """What the moves lead to. One marked `!` must be refused, and `?` lists the legal ones."""
    lines, seen = [], 0
    for move in ["", *filter(None, map(str.strip, moves.split(","))), "?"]:
        if move == "?":
            lines += (
                [] if game.is_over else [f"P{game.player} may: {', '.join(game.legal_actions())}"]
            )
        elif move.startswith("!"):
            try:
                game.apply(move[1:])
            except tg.IllegalAction as error:
                lines.append(f"REFUSED {error}")
            else:
                raise AssertionError(f"{move[1:]} was allowed")
        elif move:
            game.apply(move)
        lines += told(game.events[seen:])
        seen = len(game.events)
    return "\n".join(lines)


def result(game):
    """The scores so far, and then how the game ended or who may do what."""
    scores = [" ".join(map(str, row)) for row in game.scores]
    if game.outcome:
        return "; ".join([*scores, f"{game.outcome.reason}: {words(list(game.winners))}"])
    kinds = [
        " ".join([kind, *(str(action.slot) for action in same if action.slot)])
        for kind, same in groupby(game.legal_actions(), lambda action: action.kind)
    ]
    return "; ".join([*scores, f"P{game.player}: {', '.join(kinds)}"])


def positions(game, seed=0):
    """Play at random, yielding the game before each action and at its end."""
    rng = Random(seed)
    while not game.is_over:
        yield game
        game.apply(rng.choice(game.legal_actions()))
    yield game


def reshuffled_view():
    """A mover who shows 9 8 7, with a 4 to take. Every card in the stock is a jack or a queen."""
    game = stacked("golf", ["9 8 7 / 2 3 5", "6 6 5 / T T T"], "4", flips=3, jokers=0)
    view = played(game, "flip 1, flip 2, flip 3, " * 2).view(0)
    left = Counter(cards_in_packs(1, 0)) - Counter([*view.layouts[0], *view.layouts[1]])
    kept = [card for card in left if card[0] in "JQK"]
    pile = [card for card in left if card not in kept and card != "4c"]
    stock = {rank: 4 * (rank in "JQ") for rank in view.unseen}
    unseen = {**stock, "K": 4, "A": 2}
    pile = (*(card for card in pile if card not in {"Ac", "Ad"}), "4c")
    return attrs.evolve(view, discard=pile, stock=8, unseen=unseen, stock_ranks=stock)


def records(data):
    return [json.loads(line) for line in data.split(b"\n") if line]


def jsonl(records):
    return b"".join(
        json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"
        for record in records
    )


def verdicts(data, **options):
    """Each game's status, or for an invalid one its fault's line and code."""
    reports = tg.validate(data, **options)
    return [(r.error.line, r.error.code) if r.error else r.status for r in reports]
