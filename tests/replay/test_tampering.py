"""Every changed fact is caught on its line."""

from functools import cache

import pytest

import trashgolf as tg
from support import GOLF, ROOT, jsonl, records, verdicts
from trashgolf.core.events import EVENT_CLASSES

SAMPLES = ("golf-every-field", "garbage-stopped", "garbage-forfeit", "golf-limit", "four-card")
ACTIONS = {"draw", "take", "discard", "pass", "place", "flip", "knock"}


@cache
def sample(name):
    (path,) = ROOT.glob(f"replays/v?/{name}.jsonl")
    return records(path.read_bytes())


def first_of(kind):
    """A game up to its first record of that kind, and that record."""
    return next(
        (game[:index], record)
        for game in map(sample, SAMPLES)
        for index, record in enumerate(game)
        if record["type"] == kind
    )


def other_values(value):
    """Well-typed values that differ in one place."""
    if isinstance(value, list):
        yield value[:-1]
        for index, item in enumerate(value):
            yield from (
                [*value[:index], other, *value[index + 1 :]] for other in other_values(item)
            )
    elif isinstance(value, int):
        yield value + 20
    elif value is None or len(value) == 2:
        yield "2c" if value != "2c" else "3c"
    else:
        yield "blocked"


@pytest.mark.parametrize("kind", EVENT_CLASSES)
def test_each_field_changed(kind):
    before, record = first_of(kind)
    line = len(before) + 1
    assert verdicts(jsonl([*before, record])) in (["unfinished"], ["valid"])
    for field in set(record) - {"type"}:
        is_choice = kind in {*ACTIONS, "forfeit"} and field in {"player", "slot", "reason"}
        for value in other_values(record[field]):
            changed = jsonl([*before, {**record, field: value}])
            assert verdicts(changed) == [(line, "illegal" if is_choice else "mismatch")]


@pytest.mark.parametrize("kind", EVENT_CLASSES)
def test_each_field_mistyped_missing_or_added(kind):
    before, record = first_of(kind)
    faulty = [{**record, "note": 1}]
    for field, value in record.items():
        faulty.append({key: kept for key, kept in record.items() if key != field})
        faulty += [{**record, field: wrong} for wrong in (True, 1.0, {}, [value, 0.5])]
        faulty += [{**record, field: str(value)}] if isinstance(value, int | list) else []
    for wrong in faulty:
        assert verdicts(jsonl([*before, wrong])) == [(len(before) + 1, "schema")], wrong


def test_another_legal_slot_is_caught_by_its_card():
    lines = records(GOLF)
    lines[2]["slot"] = 1
    assert verdicts(jsonl(lines)) == [(3, "mismatch")]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"format": "other"}, (1, "version")),
        ({"version": 0}, (1, "version")),
        ({"version": 10**30, "game": 5}, (1, "version")),
        ({"version": 1.0}, (1, "schema")),
        ({"version": True}, (1, "schema")),
        ({"game": "poker"}, (1, "rules")),
        ({"game": "poker", "rules": {"rounds": "9"}}, (1, "schema")),
        ({"game": "trash"}, (1, "rules")),
        ({"seed": "5"}, (2, "mismatch")),
        ({"players": ["Ann", "Bob", "Cy"]}, (2, "mismatch")),
        ({"players": ["Ann"]}, (1, "rules")),
        ({"players": "AB"}, (1, "schema")),
        ({"rules": {"preset": "classic"}}, (1, "rules")),
        ({"rules": {"points.K": 0}}, (1, "rules")),
        ({"rules": {"points": {"10": 10}}}, (1, "rules")),
        ({"rules": {"points": {"K": 0.0}}}, (1, "schema")),
        ({"rules": {"never_cancel": "K"}}, (1, "schema")),
        ({"rules": {"never_cancel": ["k"]}}, (1, "rules")),
        ({"rules": {"points": {"K": 1}}}, (21, "mismatch")),
        ({"rules": {"rounds": 2}}, (22, "mismatch")),
        ({"stack": [["As"]]}, (2, "mismatch")),
        ({"stack": [["A"]]}, (1, "schema")),
        ({"stack": None}, (1, "schema")),
        ({"agents": ["human"]}, (1, "rules")),
        ({"meta": {"a": 1}}, (1, "schema")),
        ({"meta": {"a": "\x85"}}, (1, "rules")),
    ],
)
def test_a_changed_header(change, fault):
    header, *rest = records(GOLF)
    assert verdicts(jsonl([{**header, **change}, *rest])) == [fault]


@pytest.mark.parametrize("change", [{"players": ["Eve", "Bob"]}, {"meta": {"a": "b"}}])
def test_what_play_cannot_show_is_caught_by_the_digest(change):
    header, *rest = records(GOLF)
    forged = jsonl([{**header, **change}, *rest])
    assert verdicts(forged) == ["valid"]
    assert verdicts(forged, digest=tg.load(GOLF).digest) == [(1, "mismatch")]


def test_lines_dropped_doubled_and_swapped():
    lines = sample("garbage-stopped")
    for index in range(1, len(lines) - 1):
        before, (this, following), after = (
            lines[:index],
            lines[index : index + 2],
            lines[index + 2 :],
        )
        # With a discard left out before it, a stop is still a stop that the rules allow.
        if following["type"] == "stop":
            continue
        for changed, line in (
            ([following], index + 1),
            ([this, this, following], index + 2),
            ([following, this], index + 1),
        ):
            (report,) = tg.validate(jsonl([*before, *changed, *after]))
            assert report.error.line == line
