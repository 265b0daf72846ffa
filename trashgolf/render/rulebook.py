"""How to play under a given set of rules, in words."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from trashgolf._util.wording import join_words, pluralize
from trashgolf.core.cards import cards_in_packs
from trashgolf.engine.golf.score import scorer_for
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules

GAME_SUMMARIES = {
    "golf": "Six cards in two rows. Swap high cards for low ones, and match columns.",
    "trash": "Turn ten cards into ace to 10, in chains. Each finish makes your next hand "
    "shorter, and the first to finish a one-card hand wins.",
    "garbage": "Trash's nine-card relative, nicknamed Nine-Card Golf. A queen skips, and each "
    "unfinished slot is a penalty point.",
}
_PRESET_SUMMARIES = {
    ("trash", None): "Turn ten cards into ace to 10, in chains, with one fewer after each finish.",
    ("golf", "classic"): (
        "Six cards and no jokers. A 2 is -2, and a round ends once someone is out."
    ),
    ("golf", "2x4"): "Eight cards from ordinary packs, with a bonus for two matching columns.",
    ("golf", "3x3"): "Nine cards, in which only a column of three cancels.",
    ("golf", "four-card"): "Four cards. Peek at two, remember them, and knock when you are low.",
    ("golf", "eight-card"): "Eight cards, scored as in the boxed game Play Nine.",
    ("golf", "nine-card"): "Nine cards, in which any row, column or diagonal of three cancels.",
    ("trash", "classic"): "Ten cards to turn into ace to 10, with jacks wild and no last turns.",
}
_OTHER_GAME_HINTS = {
    "golf": "for Nine-Card Golf, play garbage",
    "trash": "for nine cards, play garbage",
    "garbage": "for Ace to 10, play trash",
}
_GROUP_NAMES = {
    "columns": "column",
    "rows": "row",
    "diagonals": "long diagonal",
    "anywhere": "pair",
}
_RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king", "Jk": "joker"}


def preset_summary(game_name: str, preset: str | None) -> str:
    """Describe a game or a preset briefly, leaving out how it is won, which options may change."""
    return _PRESET_SUMMARIES.get((game_name, preset), GAME_SUMMARIES[game_name])


def game_heading(game_name: str, rules: AnyRules) -> str:
    jokers_text = pluralize(rules.jokers * rules.decks, "joker") if rules.jokers else "no jokers"
    hint = _OTHER_GAME_HINTS[game_name]
    return f"{game_name.capitalize()}, {pluralize(rules.decks, 'pack')}, {jokers_text} ({hint})."


class Rulebook(NamedTuple):
    """A set of rules in words.

    The `how_to` texts are brief. `paragraphs` are the full rules, each starting with its subject.
    A rank's reminder is printed on its cards, and is like `wild` or `5 pts`.
    """

    how_to_play: str
    how_to_win: str
    how_to_score: str
    paragraphs: list[str]
    total_label: str
    rank_reminders: dict[str, str]


def rulebook_for(rules: AnyRules) -> Rulebook:
    rulebook = _golf_rulebook(rules) if isinstance(rules, GolfRules) else _trash_rulebook(rules)
    if not rules.house:
        return rulebook
    from trashgolf.render.house import house_rule_sentence  # noqa: PLC0415 - slow to load

    sentences = [house_rule_sentence(rule) for rule in rules.house]
    scoring_remark = " House rules apply too." if traits(rules).changes_scores else ""
    return rulebook._replace(
        how_to_play=" ".join([rulebook.how_to_play, "House rules:", *sentences]),
        how_to_score=rulebook.how_to_score + scoring_remark,
        paragraphs=[*rulebook.paragraphs, *(f"House rule. {sentence}" for sentence in sentences)],
        rank_reminders={} if traits(rules).has_score_hook else rulebook.rank_reminders,
    )


def _golf_rulebook(rules: GolfRules) -> Rulebook:
    knock_advice = ["Knock when you think that you are lowest."] if rules.knock else []
    play_sentences = [
        "Swap high cards for low ones.",
        *_matching_sentences(rules),
        *knock_advice,
        "Lowest total wins.",
    ]
    return Rulebook(
        how_to_play=f"{' '.join(play_sentences)} Points are {_points_text(rules)}.",
        how_to_win=_lowest_wins_sentence(rules),
        how_to_score=f"Each card scores its points. {next(_matching_sentences(rules))}",
        paragraphs=_join_sentences(_golf_paragraphs(rules)),
        total_label="total",
        rank_reminders={
            rank: f"{points} {'pt' if abs(points) == 1 else 'pts'}"
            for rank, points in rules.points.items()
        },
    )


def _trash_rulebook(rules: TrashRules) -> Rulebook:
    fill_sentence = "Fill each slot with its own rank, ace in slot 1."
    chain_sentence = "Each card you place uncovers the next one to play."
    how_to_win = _lowest_wins_sentence(rules)
    how_to_score = f"Each missing slot costs {pluralize(rules.penalty, 'point')}."
    if counts_down := traits(rules).counts_down:
        how_to_win = f"The first to complete a {_last_hand_size_text(rules)}-card hand wins."
        how_to_score = "Whoever completes their hand gets one card fewer in the next round."
    return Rulebook(
        how_to_play=f"{fill_sentence} {chain_sentence} {_wilds_sentence(rules)}".strip(),
        how_to_win=how_to_win,
        how_to_score=f"{_missing_slot_sentence(rules)} {how_to_score}",
        paragraphs=_join_sentences(_trash_paragraphs(rules, how_to_win, how_to_score)),
        total_label="hand size" if counts_down else "total",
        rank_reminders=dict.fromkeys(rules.skip, "skip") | dict.fromkeys(rules.wild, "wild"),
    )


def _join_sentences(paragraphs: Iterator[list[str]]) -> list[str]:
    return [" ".join(filter(None, sentences)) for sentences in paragraphs]


def _lowest_wins_sentence(rules: AnyRules) -> str:
    target = traits(rules).target_total
    target_clause = f", or once a total reaches {target}," if target else ""
    return f"Lowest total after {pluralize(rules.rounds, 'round')}{target_clause} wins."


def _peeks_and_stock_text(rules: AnyRules) -> str:
    card_count = len(cards_in_packs(rules.decks, rules.jokers))
    upcard_clause = ", and one card starts the discard pile" if rules.upcard else ""
    peek_sentence = "Nobody may look at a face-down card."
    if peek_count := traits(rules).peek_count:
        peeked_text = f"their last {peek_count} cards" if peek_count > 1 else "their last card"
        peek_sentence = (
            f"Each looks once, in private, at {peeked_text}. After that, {peek_sentence.lower()}"
        )
    return f"{peek_sentence} The rest of the {card_count} cards are the stock{upcard_clause}."


def rank_name(rank: str) -> str:
    return _RANK_NAMES.get(rank, rank)


def _ranks_text(ranks: tuple[str, ...], conjunction: str = "or") -> str:
    return join_words(map(rank_name, ranks), conjunction)


def _last_hand_size_text(rules: TrashRules) -> str:
    return str(rules.win_at + 1) if rules.win_at else "one"


def _wilds_sentence(rules: TrashRules) -> str:
    wild_ranks = tuple(rank for rank in rules.wild if rank != "Jk" or rules.jokers)
    return f"A {_ranks_text(wild_ranks)} is wild. " if wild_ranks else ""


def _going_out_sentences(rules: AnyRules) -> list[str]:
    timing = "Everyone else gets one more turn, and then" if rules.last_turn else "At once"
    knock_clause = ", or who knocks," if traits(rules).allows_knock else ""
    reveals_late = traits(rules).reveals_late and rules.last_turn
    return [
        f"The end of a round. A player with no face-down card left{knock_clause} is out.",
        f"{timing} all cards are turned up and scored.",
        "Nobody shows their cards before that." if reveals_late else "",
        "The player who went out starts the next round." if rules.out_leads else "",
        f"A round that reaches {pluralize(rules.max_turns, 'turn')} is scored as it stands.",
    ]


def _points_text(rules: GolfRules) -> str:
    def points_label(rank: str) -> object:
        return "face value" if rank_name(rank) == str(rules.points[rank]) else rules.points[rank]

    ranks = [rank for rank in rules.points if rank != "Jk" or rules.jokers]
    parts = []
    for label, group in groupby(ranks, key=points_label):
        adjacent_ranks = tuple(group)
        is_range = label == "face value" and len(adjacent_ranks) > 2
        ranks_text = (
            _ranks_text((adjacent_ranks[0], adjacent_ranks[-1]), "to")
            if is_range
            else _ranks_text(adjacent_ranks, "and")
        )
        parts.append(f"{ranks_text}: {label}")
    return "; ".join(parts)


def _matching_sentences(rules: GolfRules) -> Iterator[str]:
    group_text = join_words((_GROUP_NAMES[kind] for kind in rules.matches), "or")
    exempt_text = join_words((f"{rank_name(rank)}s" for rank in rules.never_cancel), "or")
    if not group_text:
        yield "Cards of one rank do not cancel."
    elif exempt_text:
        yield (
            f"A {group_text} of {exempt_text} keeps its points; "
            "any other of one rank cancels, and scores 0."
        )
    else:
        yield f"A {group_text} of one rank cancels, and scores 0."
    if score_phrases := [
        f"{rank_name(rank)}s {points}"
        for rank, points in rules.match_points.items()
        if points and group_text
    ]:
        # Only the first item gets the verb, as in "kings score 5 and aces 2".
        yield f"But cancelled {join_words(score_phrases).replace('s ', 's score ', 1)}."
    if rules.twin_columns and "columns" in rules.matches:
        yield f"Every two cancelled columns of one rank add {rules.twin_columns}."
    if rules.sets and "columns" in rules.matches:
        bonus_phrases = [
            f"{scorer_for(rules).points_for_column_set(count)} for {count} columns"
            for count in range(2, rules.columns + 1)
        ]
        yield f"Matched columns of the same rank add {join_words(bonus_phrases)}."
    if rules.block:
        proviso = f", but {exempt_text} keep theirs" if exempt_text else ""
        yield f"A square of four of one rank scores {rules.block} in place of its points{proviso}."


def _golf_paragraphs(rules: GolfRules) -> Iterator[list[str]]:
    """Yield each paragraph as a list of sentences. A sentence that does not apply is empty."""
    yield [
        f"The deal. Each player gets {rules.rows} rows of {rules.columns} cards, face down.",
        _peeks_and_stock_text(rules),
        f"Before play, each player turns up {pluralize(rules.flips, 'card')}."
        if rules.flips
        else "",
    ]
    place_clause = "Place the card" if rules.place_face_down else "Place the card face up"
    flip_clause = {
        "must": " and flip a face-down card",
        "may": " and, if you wish, flip a face-down card",
        "unless_last": " and flip a face-down card, which you need not do if it is your last",
    }.get(rules.flip_after_discard, "")
    yield [
        "A turn. Draw from the stock, or take the top discard.",
        f"{place_clause} in any of your slots, which discards the card that was there.",
        "In a face-down slot it stays face down, so remember it." if rules.place_face_down else "",
        "A taken card must be placed.",
        f"If you drew, you may instead discard it{flip_clause}.",
        "Or make your whole turn one flip, without drawing." if rules.flip_without_draw else "",
        "Or, while nobody is out, make your whole turn a knock." if rules.knock else "",
    ]
    yield _going_out_sentences(rules)
    beaten_clause = " if another scored less"
    penalty_sentence = f"The player who went out adds {rules.out_penalty}{beaten_clause}."
    yield [
        f"Scoring. Points are {_points_text(rules)}.",
        *_matching_sentences(rules),
        f"The player who went out has a score above 0 doubled{beaten_clause}."
        if rules.out_doubles
        else "",
        penalty_sentence if rules.out_penalty else "",
        f"Going out adds {rules.out_points} in any case." if rules.out_points else "",
    ]
    target_clause = f", or once a total reaches {rules.target}" if rules.target else ""
    yield [
        f"Winning. The game ends after {pluralize(rules.rounds, 'round')}{target_clause}.",
        "Lowest total wins.",
    ]


def _missing_slot_sentence(rules: TrashRules) -> str:
    if rules.lucky_flip:
        exception = "unless it turns out to be wild or that slot's rank"
    else:
        exception = "whatever card lay there"
    return f"A slot that was still face down is missing, {exception}."


def _trash_paragraphs(rules: TrashRules, how_to_win: str, how_to_score: str) -> Iterator[list[str]]:
    yield [
        f"The deal. Each player gets {pluralize(rules.size, 'card')}, face down in numbered slots.",
        _peeks_and_stock_text(rules),
    ]
    wilds_sentence, fits_clause = _wilds_sentence(rules), "" if rules.take_any else " if it fits"
    yield [
        "What fits. A card fits the face-down slot of its own number; an ace is 1.",
        f"{wilds_sentence}It fits any face-down slot." if wilds_sentence else "",
        "A slot's own rank also displaces a wild there."
        if wilds_sentence and rules.move_wilds
        else "",
    ]
    yield [
        f"A turn. Draw from the stock, or take the top discard{fits_clause}.",
        "While the card in your hand fits, place it and pick up the card that was there.",
        "Discard the first one that fits nowhere.",
        f"Discarding a {_ranks_text(rules.skip)} costs the next player a turn."
        if rules.skip
        else "",
        "One that was taken skips nobody." if rules.skip and rules.take_any else "",
    ]
    yield [*_going_out_sentences(rules), "So is one in which no card left in play fits."]
    first_sentence = f"Scoring. {_missing_slot_sentence(rules)}"
    if rules.scoring == "penalty":
        yield [first_sentence, how_to_score]
        yield [f"Winning. {how_to_win}"]
    else:
        yield [
            first_sentence,
            "With none missing you score -1, and your next hand is one card shorter.",
        ]
        yield [
            f"Winning. {how_to_win}",
            f"If nobody has after {pluralize(rules.rounds, 'round')}, the shortest hand does.",
        ]
