"""What the verifier says of a record that is wrong, and which lines it takes without parsing."""

import json

import pytest

import trashgolf as tg
from support import GOLF, jsonl, records
from trashgolf.replay import verifier

AWAITED = "it is seat 0's turn; legal now: flip 1, flip 2, flip 3, flip 4, flip 5 or flip 6"


def fault(lines):
    (report,) = tg.validate(jsonl(lines))
    return report.error.line, report.error.code, report.error.message


def flip(player, slot, card="9h"):
    return {"type": "flip", "player": player, "slot": slot, "card": card}


@pytest.mark.parametrize(
    ("record", "code", "message"),
    [
        (flip(1, 2), "illegal", f"seat 1 cannot flip: {AWAITED}"),
        (flip(0, 99), "illegal", f"there is no slot 99; {AWAITED}"),
        (
            {"type": "stop"},
            "illegal",
            f"cannot stop before the first round has been scored; {AWAITED}",
        ),
        (
            {"type": "out", "player": 0},
            "mismatch",
            f'expected an action, found {{"type":"out","player":0}}; {AWAITED}',
        ),
        (
            flip(0, 2, "As"),
            "mismatch",
            '"card" is wrong: expected {"type":"flip","player":0,"slot":2,"card":"9h"}, '
            'found {"type":"flip","player":0,"slot":2,"card":"As"}',
        ),
    ],
)
def test_a_wrong_first_move_is_explained(record, code, message):
    assert fault([*records(GOLF)[:2], record]) == (3, code, message)


def test_nothing_follows_the_end():
    message = "expected a header or the end of the file after game_end, found flip"
    assert fault([*records(GOLF), flip(0, 2)]) == (23, "mismatch", message)


def test_an_excerpt_is_named_as_one():
    header, deal, *_ = records(GOLF)
    assert fault([header, {**deal, "round": 2}]) == (
        2,
        "mismatch",
        "the records start at round 2, so this is an excerpt such as replay --round prints; "
        "only a replay that starts at round 1 can be verified",
    )


@pytest.mark.parametrize("record", [flip(2, 2), {"type": "stop"}])
def test_a_missing_deal_is_not_taken_for_an_excerpt(record):
    assert fault([records(GOLF)[0], record])[2].startswith('"type" is wrong: expected')


def test_every_spelling_of_a_game_of_several_rounds_has_one_digest():
    game = tg.play("garbage", ["random"] * 2, seed=1, rules={"rounds": 3, "size": 2})
    spaced = "".join(json.dumps(record) + "\n" for record in records(game.dumps()))
    (report,) = tg.validate(spaced.encode())
    assert (report.status, report.digest) == ("valid", game.digest)


@pytest.mark.parametrize("name", ["golf", "garbage"])
def test_a_canonical_replay_is_verified_without_parsing_its_records(name, monkeypatch):
    game, parsed = tg.play(name, ["random"] * 3, seed=1, rules={"rounds": 2}), []
    monkeypatch.setattr(verifier, "entry_from_record", parsed.append)
    assert tg.validate(game.dumps()) and not parsed
