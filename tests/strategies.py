"""Hypothesis strategies for games under any options."""

import club_rules
from hypothesis import strategies as st

import trashgolf as tg
from trashgolf.core.cards import CARDS, RANKS

FACES = ("J", "Q", "K", "Jk")
texts = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=8)


@st.composite
def golf_options(draw):
    rows, columns = draw(st.integers(2, 3)), draw(st.integers(2, 5))
    return rows * columns, {
        "rows": rows,
        "columns": columns,
        "flips": draw(st.integers(0, rows * columns - 1)),
        "flip_after_discard": draw(st.sampled_from(["must", "may", "never"])),
        "flip_without_draw": draw(st.booleans()),
        "points": draw(st.dictionaries(st.sampled_from(RANKS), st.integers(-1000, 1000))),
        "never_cancel": draw(st.lists(st.sampled_from(RANKS), max_size=3)),
        "twin_columns": draw(st.integers(-20, 20)),
        "out_penalty": draw(st.integers(0, 20)),
        "target": draw(st.integers(0, 60)),
    }


@st.composite
def later_golf_options(draw, rules):
    lines = ["columns", "rows"] + ["diagonals"] * (rules["rows"] == rules["columns"])
    flags = ("place_face_down", "knock", "late_reveal", "out_doubles")
    later = {flag: draw(st.booleans()) for flag in flags} | {
        "peeks": draw(st.integers(0, rules["rows"] * rules["columns"])),
        "flip_after_discard": draw(st.sampled_from(["must", "may", "never", "unless_last"])),
        "matches": draw(st.lists(st.sampled_from(lines)) | st.just(["anywhere"])),
        "match_points": draw(st.dictionaries(st.sampled_from(RANKS), st.integers(-20, 20))),
        "sets": draw(st.lists(st.integers(-30, 30), max_size=4)),
        "block": draw(st.sampled_from([0, 0, -25, 7])),
        "out_points": draw(st.integers(-5, 5)),
    }
    is_stuck = later["flip_after_discard"] == "never" and not rules["flip_without_draw"]
    return later | {"knock": later["knock"] or (later["place_face_down"] and is_stuck)}


@st.composite
def trash_options(draw):
    size, wild = draw(st.integers(1, 10)), draw(st.lists(st.sampled_from(FACES)))
    return size, {
        "size": size,
        "wild": wild,
        "skip": [rank for rank in FACES if rank not in wild and draw(st.booleans())],
        "move_wilds": draw(st.booleans()),
        "lucky_flip": draw(st.booleans()),
        "scoring": draw(st.sampled_from(["countdown", "penalty"])),
        "penalty": draw(st.integers(1, 5)),
    }


def house_rules(name, rules, cards):
    """Those that ship, with random settings, and some of a club's that read cards."""

    def rule(name, **settings):
        return st.fixed_dictionaries({"name": st.just(name)}, optional=settings)

    points, flag, cards = st.integers(-20, 20), st.booleans(), st.sampled_from(cards)
    when = st.sampled_from(["beaten", "beaten_or_tied", "always"])
    where = st.sampled_from(["one_column", "different_columns", "different_rows"])
    kinds = [rule("winner_starts"), st.just(club_rules.Superstition())]
    if rules.get("scoring") != "countdown":
        kinds += [
            rule("out_multiplied", times=st.integers(0, 3), plus=points, when=when),
            rule("out_takes_worst", when=when),
            rule("lowest_scores", points=points, only_if_out=flag, tie_voids=flag),
            rule("lowest_bonus", bonus=points, tie_voids=flag),
            rule("tie_penalty", penalty=points),
            rule("exact_score", exactly=st.integers(0, 9), becomes=points),
            rule("exact_total", exactly=st.integers(0, 9), becomes=points),
            st.just(club_rules.AceInFirstSlot()),
        ]
    if name == "golf":
        kinds += [
            st.dictionaries(cards, points, max_size=9).map(
                lambda it: {"name": "card_points", "points": it}
            ),
            rule("wild_cards", cards=st.lists(cards, max_size=5)),
            rule("four_of_a_kind", rank=st.sampled_from(RANKS), bonus=points),
            rule("opening_flips", where=where),
            rule("keep_face_up"),
        ]
    return st.lists(st.one_of(kinds), min_size=1, max_size=4)


@st.composite
def games(draw, most_players=12, house=None, reads_suits=True):
    """A fresh game, with as few packs as will do, so that reshuffles are common.

    With `house` left as None, about a third of them have house rules.
    """
    name = draw(st.sampled_from(["golf", "trash", "garbage"]))
    names = draw(st.lists(texts, min_size=2, max_size=most_players, unique=True))
    slots, rules = draw(golf_options() if name == "golf" else trash_options())
    restack = None
    if draw(st.integers(0, 2)):  # format version 2
        restack = draw(
            st.lists(st.lists(st.lists(st.sampled_from(CARDS), max_size=5), max_size=2), max_size=2)
        )
        if name == "golf":
            rules |= draw(later_golf_options(rules))
        else:
            rules |= {"take_any": draw(st.booleans()), "win_at": draw(st.integers(0, slots - 1))}
    jokers = draw(st.integers(0, 4))
    rules |= {option: draw(st.booleans()) for option in ("upcard", "last_turn", "out_leads")}
    rules |= {
        "jokers": jokers,
        "decks": -(-(len(names) * slots + 2) // (52 + jokers)),
        "rounds": draw(st.integers(1, 3)),
        "max_turns": draw(st.sampled_from([1, 7, 90, 90])),
    }
    if draw(st.sampled_from([False, False, True])) if house is None else house:
        rules["house"] = draw(house_rules(name, rules, RANKS + CARDS * reads_suits))
    meta = draw(st.dictionaries(texts, texts, max_size=2))
    return tg.new_game(
        name, players=names, seed=draw(texts), rules=rules, meta=meta, restack=restack
    )
