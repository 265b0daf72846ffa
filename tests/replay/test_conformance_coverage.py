"""Each option, ruling and ending has a file that catches a verifier which gets it wrong."""

import gzip
import json
import re
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

import second_verifier
import trashgolf as tg
from second_verifier import RANKS, verdict
from strategies import games
from support import CONFORMANCE, SHIPPED, positions, records
from trashgolf.core.events import FORFEIT_REASONS, GAME_REASONS, RoundReason
from trashgolf.rules.options import ALL_OPTIONS

EXPECTED = json.loads((CONFORMANCE / "expected.json").read_text())
SOURCE = Path(second_verifier.__file__).read_text()
RULINGS = sorted(
    {*re.findall(r'(?:self\.breaks\(|LAST_ROUND_RULE = )"([^"]+)"', SOURCE)} - {"name"}
)
ENDINGS = [*get_args(RoundReason), *GAME_REASONS, *FORFEIT_REASONS]


def misreadings(option):
    """Ways to get an option wrong, each a function of its value and its default."""
    yield "ignored", lambda _value, default: default
    schema = ALL_OPTIONS[option].value_type.schema()
    if choices := schema.get("enum") or [False, True] * (schema.get("type") == "boolean"):
        for meant in choices:
            for read in (choice for choice in choices if choice != meant):
                yield f"{meant} as {read}", lambda v, _, a=meant, b=read: b if v == a else v
    elif option == "matches":
        for word in ("columns", "rows", "diagonals", "anywhere"):
            yield f"without {word}", lambda v, _, word=word: [w for w in v if w != word]
    elif option in {"never_cancel", "wild", "skip"}:
        yield "without its first", lambda v, _: v[1:]
        yield "without its last", lambda v, _: v[:-1]
    else:
        for step in (1, -1):
            yield from ((f"{part} {step:+}", how) for part, how in off_by(option, step))


def off_by(option, step):
    if option == "sets":
        for entry in range(4):
            yield entry, lambda v, _, e=entry: [n + step * (i == e) for i, n in enumerate(v)]
    elif option == "points":
        for rank in RANKS:
            yield rank, lambda v, _, rank=rank: v | {rank: v[rank] + step}
    elif option == "match_points":
        yield (
            "each",
            lambda v, _: {rank: points + step * bool(points) for rank, points in v.items()},
        )
    else:
        yield "by", lambda v, _: v + step


def misread(option, how):
    return lambda rules, defaults: {option: how(rules[option], defaults[option])}


def files_named(stem):
    """Those called `stem`, or `stem.` and then what sets them apart."""
    return [name for name in EXPECTED if Path(name).name.startswith(stem + ".")]


def is_right(name, **fault):
    found = verdict(records((CONFORMANCE / name).read_bytes()), **fault)
    return found == EXPECTED[name].get("line", EXPECTED[name]["status"])


@pytest.mark.parametrize("option", [name for name in ALL_OPTIONS if name != "house"])
def test_an_option_that_is_ignored_or_off_by_one_is_caught(option):
    names = files_named(f"option-{option}")
    assert all(map(is_right, names))
    caught = {
        label: [name for name in names if not is_right(name, misread=misread(option, how))]
        for label, how in misreadings(option)
    }
    assert [label for label, by in caught.items() if not by] == []
    assert {name for by in caught.values() for name in by} == set(names)


def house_misreadings(name):
    """The rule left out, and each setting at its default."""
    yield "ignored", lambda _rules, _: []
    defaults = tg.make_rules("golf", {"house": [name]}).to_dict()["house"][0]
    for key in defaults.keys() - {"name"}:
        yield key, lambda rules, _, key=key: [rule | {key: defaults[key]} for rule in rules]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_house_rule_or_setting_that_is_ignored_is_caught(name):
    names = files_named(f"house-{name}")
    assert all(map(is_right, names))
    for label, how in house_misreadings(name):
        assert not all(is_right(it, misread=misread("house", how)) for it in names), label


@given(games(most_players=4, house=True), st.integers(0, 1000))
def test_the_second_verifier_agrees_under_house_rules(game, seed):
    rules = [rule for rule in game.rules.to_dict()["house"] if rule["name"] in SHIPPED]
    options = {"players": game.players, "seed": game.seed, "rules": [game.rules, {"house": rules}]}
    *_, game = positions(tg.new_game(game.game, **options), seed)
    assert verdict(records(game.dumps())) == "valid"


@pytest.mark.parametrize("fault", [*RULINGS, *(f"ending-{reason}" for reason in ENDINGS)])
def test_a_broken_ruling_or_ending_is_caught(fault):
    (name,) = files_named(fault if fault.startswith("ending-") else f"ruling-{fault}")
    assert is_right(name) and not is_right(name, fault=fault)


def test_no_ruling_has_a_file_but_no_test():
    stems = {Path(name).stem for name in EXPECTED if "/ruling-" in name}
    assert stems == {f"ruling-{ruling}" for ruling in RULINGS}


@pytest.mark.parametrize("version", [1, 2])
def test_the_second_verifier_agrees_on_many_games(version):
    data = gzip.decompress((CONFORMANCE / "many" / f"version-{version}.jsonl.gz").read_bytes())
    start = b'{"type":"header"'
    assert {verdict(records(start + game)) for game in data.split(start)[1:]} == {"valid"}
