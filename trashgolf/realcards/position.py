"""Building the view of the player to move from a position that was typed at a real table."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import join_words, pluralize, printable, quote, quote_with_type
from trashgolf.core.cards import JOKER, RANK_OF, cards_in_packs, parse_card_or_rank, split_words
from trashgolf.core.events import SEEN_BY_ALL, SEEN_BY_OWNER
from trashgolf.core.seats import DEFAULT_NAMES, MAX_PLAYERS, MIN_PLAYERS
from trashgolf.engine.deck import Deck
from trashgolf.engine.match import round_class
from trashgolf.engine.round import Round
from trashgolf.engine.slots import mask_of, slots_in
from trashgolf.engine.trash.score import belongs_in_slot
from trashgolf.engine.view_data import build_view
from trashgolf.errors import InvalidInput
from trashgolf.game.game import View
from trashgolf.realcards.layout import FACE_DOWN, check_suits, parse_layout, split_player_line
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules
from trashgolf.rules.resolve import RulesLike, make_rules

_MAX_TOTAL = 10**9
_WORD = re.compile(r"[^\s,;/|]+")


class _TypedLayout(NamedTuple):
    """One player's typed layout.

    `cards` has `FACE_DOWN` for each card that the player to move does not know. `down_mask` marks
    all the face-down slots, known or not.
    """

    name: str
    went_out: bool
    cards: list[str]
    down_mask: int


def position(
    game: str,
    layouts: Iterable[str],
    *,
    discard: str | Iterable[str] = (),
    held: str | None = None,
    rules: RulesLike = None,
    round: int = 1,
    totals: Iterable[int] | None = None,
) -> View:
    """Return the view of the player to move, or raise `InvalidInput` if the position cannot be.

    The mover's layout comes first, then the others clockwise. `?` is a face-down card, and `(K)`
    one that the mover knows. Start a layout with `Bob=` to name its player, or `Bob*=` if Bob has
    gone out. The `discard` pile's top comes last, and `held` is a card drawn from the stock. Suits
    are optional, unless a house rule reads them.

    `totals` are those before this `round`, in the order of the layouts. By default they are all 0.
    With countdown scoring, in which layouts shrink, they are the layouts' sizes. The mover's layout
    may be given alone. There is then one other player, or one for each further total, whose cards
    are all face down.

    >>> view = tg.position("golf", ["K ? 7 / ? 3 ?", "9 9 ? / ? ? ?"], discard="4 J 7")
    >>> tg.hint(view).action
    Action('take')
    """
    layout_texts = [layouts] if isinstance(layouts, str) else list(layouts)
    totals = None if totals is None else _checked_totals(totals)
    has_one_layout = len(layout_texts) == 1
    player_count = len(layout_texts)
    if has_one_layout:
        player_count = len(totals) if totals else MIN_PLAYERS
    if not MIN_PLAYERS <= player_count <= MAX_PLAYERS:
        noun = "totals, one for each player" if has_one_layout else "players"
        raise InvalidInput(
            f"a position has {MIN_PLAYERS} to {MAX_PLAYERS} {noun}, not {player_count}"
        )
    resolved_rules = make_rules(game, rules, players=player_count)
    typed_layouts = [
        _parse_typed_layout(resolved_rules, text, DEFAULT_NAMES[seat])
        for seat, text in enumerate(layout_texts)
    ]
    for seat in range(len(typed_layouts), player_count):
        mover_layout_size = len(typed_layouts[0].cards)
        layout_size = (
            totals[seat] if totals and traits(resolved_rules).counts_down else mover_layout_size
        )
        layout_size = min(max(layout_size, 1), traits(resolved_rules).layout_size)
        cards, all_slots_mask = [FACE_DOWN] * layout_size, mask_of(range(1, layout_size + 1))
        typed_layouts.append(
            _TypedLayout(DEFAULT_NAMES[seat], went_out=False, cards=cards, down_mask=all_slots_mask)
        )
    discard_words = split_words(discard) if isinstance(discard, str) else discard
    discards = [_parse_card(resolved_rules, word, "the discard pile") for word in discard_words]
    held_cards = [] if held is None else [_parse_card(resolved_rules, held, "the held card")]
    layout_cards = [card for layout in typed_layouts for card in layout.cards]
    check_suits(resolved_rules, [*layout_cards, *discards, *held_cards])
    round_number = _checked_round_number(resolved_rules, round)
    totals = _totals_or_defaults(resolved_rules, typed_layouts, totals)
    dealer = player_count - 1
    empty_round = round_class(resolved_rules)(
        game, resolved_rules, Deck("position"), round_number, dealer, totals
    )
    return build_view(View, _set_up_round(empty_round, typed_layouts, discards, held_cards), seat=0)


def _set_up_round(
    round: Round, layouts: Sequence[_TypedLayout], discards: list[str], held_cards: list[str]
) -> Round:
    resolved_rules = round.rules
    *round.layouts, round.discard, held_cards, round.stock = _assign_pack_cards(
        resolved_rules, [*(layout.cards for layout in layouts), discards, held_cards]
    )
    if not round.stock and not held_cards:
        raise InvalidInput(
            "no card is left for the stock; the discard pile would have been reshuffled"
        )
    round.down_masks = [layout.down_mask for layout in layouts]
    round.held, round.held_seen_by = "".join(held_cards), SEEN_BY_OWNER
    discarded_count = len(discards) - 1 if resolved_rules.upcard else len(discards)
    round.turn_count = min(max(discarded_count, 0), resolved_rules.max_turns - 1)
    _set_who_went_out(round, layouts)
    if isinstance(resolved_rules, GolfRules):
        _set_up_golf(round, resolved_rules, layouts)
    else:
        _set_up_trash(round, resolved_rules, layouts)
    round.recompute_state()
    return round


def _checked_round_number(rules: AnyRules, number: object) -> int:
    number = to_builtin(number)
    if type(number) is not int or number < 1:
        raise InvalidInput(f"the round is a whole number from 1, not {quote_with_type(number)}")
    if number > rules.rounds:
        rounds_text = pluralize(rules.rounds, "round")
        raise InvalidInput(
            f"there is no round {quote(number)} in a game of {rounds_text}; set rounds"
        )
    return number


def _checked_totals(totals: object) -> tuple[int, ...]:
    numbers = tuple(map(to_builtin, totals)) if isinstance(totals, Iterable) else (None,)
    if not all(type(total) is int and abs(total) <= _MAX_TOTAL for total in numbers):
        raise InvalidInput(f"totals are a list of whole numbers, of at most {_MAX_TOTAL:,}")
    return numbers


def _totals_or_defaults(
    rules: AnyRules, layouts: Sequence[_TypedLayout], totals: tuple[int, ...] | None
) -> tuple[int, ...]:
    defaults = tuple(len(layout.cards) if traits(rules).counts_down else 0 for layout in layouts)
    if totals is None:
        return defaults
    if len(totals) != len(layouts):
        raise InvalidInput(
            f"give one total for each of the {len(layouts)} players, not {len(totals)}"
        )
    if traits(rules).counts_down and totals != defaults:
        raise InvalidInput(
            f"under countdown the totals are the hands' sizes, here {join_words(defaults)}"
        )
    if not traits(rules).counts_down and round_class(rules).early_outcome(rules, totals, ()):
        raise InvalidInput("a total has reached the target, so that game is over")
    return totals


def _parse_card(rules: AnyRules, word: object, place_description: str) -> str:
    if card := parse_card_or_rank(str(word).strip(), traits(rules).points_by_rank):
        return card
    raise InvalidInput(
        f"{quote(word)} in {place_description} is not a card; write one as K, 10, 7h or joker"
    )


def _parse_typed_layout(rules: AnyRules, text: str, default_name: str) -> _TypedLayout:
    try:
        player_line = split_player_line(str(text))
        words = _WORD.findall(player_line.cards_text)
        # A joker replaces each face-down card, so that `parse_layout` can check the shape.
        face_up_text = re.sub(r"\?\??", JOKER, re.sub(r"[()]", "", player_line.cards_text))
        cards = parse_layout(rules, face_up_text)
    except InvalidInput as error:
        raise InvalidInput(f"{quote(text)}: {error.message}") from None
    if len(words) != len(cards):
        raise InvalidInput(f"{quote(text)}: write a known face-down card with no spaces, as (K)")
    cards = [FACE_DOWN if "?" in word else card for word, card in zip(words, cards, strict=True)]
    down_mask = mask_of(slot for slot, word in enumerate(words, 1) if "?" in word or "(" in word)
    return _TypedLayout(
        printable(player_line.name or default_name), player_line.went_out, cards, down_mask
    )


def _assign_pack_cards(rules: AnyRules, groups: Sequence[Sequence[str]]) -> list[list[str]]:
    """Give each typed card a matching card from the packs. The unused cards are a last group."""
    pack = cards_in_packs(rules.decks, rules.jokers)
    unused_cards, assigned_groups = list(pack), [list(group) for group in groups]
    groups_and_indexes = [
        (group, index) for group in assigned_groups for index in range(len(group))
    ]

    def specificity_order(group_and_index: tuple[list[str], int]) -> tuple[bool, int]:
        """Cards with a suit come first, then bare ranks, and then face-down cards."""
        group, index = group_and_index
        return group[index] == FACE_DOWN, -len(group[index])

    for group, index in sorted(groups_and_indexes, key=specificity_order):
        typed_card = group[index]
        card = next(
            (card for card in unused_cards if typed_card in {card, RANK_OF[card], FACE_DOWN}), None
        )
        if card is None:
            available_count = sum(typed_card in {card, RANK_OF[card], FACE_DOWN} for card in pack)
            noun = "cards" if typed_card == FACE_DOWN else f"of {typed_card}"
            option = "jokers" if typed_card == JOKER else "decks"
            advice = f"if you play with more, set {option}"
            raise InvalidInput(
                f"there are more {noun} than the {available_count} in the packs; {advice}"
            )
        unused_cards.remove(card)
        group[index] = card
    return [*assigned_groups, unused_cards]


def _set_who_went_out(round: Round, layouts: Sequence[_TypedLayout]) -> None:
    """Set who went out: the player with a `*`, or else the first with no card face down."""
    rules = round.rules
    out_seats = [seat for seat, layout in enumerate(layouts) if layout.went_out]
    if len(out_seats) > 1:
        raise InvalidInput("only one player goes out in a round; keep one *")
    if layouts[0].went_out or not layouts[0].down_mask:
        raise InvalidInput("the first layout is the mover's, so it cannot be out or all face up")
    all_face_up_seats = [seat for seat, layout in enumerate(layouts) if not layout.down_mask]
    round.out_seat = out_seat = next(iter(out_seats or all_face_up_seats), None)
    if out_seat is None:
        return
    if not rules.last_turn:
        raise InvalidInput(
            f"{layouts[out_seat].name} is out, so without last_turn the round is over"
        )
    if layouts[out_seat].down_mask and not traits(rules).allows_knock:
        raise InvalidInput(f"{layouts[out_seat].name} cannot be out with a card face down")
    reveals_at_round_end = round.lookups.late_reveal  # and not after each player's last turn
    for seat, layout in enumerate(layouts):
        if seat < out_seat and not layout.down_mask:
            raise InvalidInput(f"{layout.name} has yet to play, so must have a card face down")
        if seat > out_seat and layout.down_mask and not reveals_at_round_end:
            raise InvalidInput(f"{layout.name} has had a last turn, so must have no card face down")
    revealed_seats = range(out_seat, out_seat + 1 if reveals_at_round_end else len(layouts))
    round.finished_seats = tuple(seat for seat in revealed_seats if not layouts[seat].down_mask)


def _set_up_golf(round: Round, rules: GolfRules, layouts: Sequence[_TypedLayout]) -> None:
    """Set who has seen each face-down card, and then the phase."""
    for seat, layout in enumerate(layouts):
        is_mover = seat == 0
        for slot, card in enumerate(layout.cards, 1):
            if slot in slots_in(layout.down_mask) and card != FACE_DOWN:  # face down, but known
                if not (rules.place_face_down or (rules.peeks and is_mover)):
                    raise InvalidInput(
                        f"under these rules the mover cannot know {layout.name}'s slot {slot}"
                    )
                round.seen_by[seat, slot] = SEEN_BY_OWNER if is_mover else SEEN_BY_ALL
            elif not is_mover and slot > len(layout.cards) - rules.peeks:  # a slot they peeked at
                round.seen_by[seat, slot] = SEEN_BY_OWNER
    face_up_counts = [len(layout.cards) - layout.down_mask.bit_count() for layout in layouts]
    if face_up_counts[0] >= rules.flips:
        round.phase = "drawn" if round.held else "start"
        return
    # The opening flips are under way. They began with the first other seat that has a card up.
    seats_that_flipped = (seat for seat in range(1, len(layouts)) if face_up_counts[seat] > 0)
    first_seat_to_flip = next(seats_that_flipped, len(layouts))
    has_play_begun = round.held or len(round.discard) > 1
    have_others_flipped = all(count == rules.flips for count in face_up_counts[first_seat_to_flip:])
    if has_play_begun or not have_others_flipped:
        cards_text = pluralize(rules.flips, "card")
        raise InvalidInput(
            f"the mover must turn up {cards_text} before play; if you do not, set flips"
        )
    round.phase, round.dealer = "opening", first_seat_to_flip - 1


def _set_up_trash(round: Round, rules: TrashRules, layouts: Sequence[_TypedLayout]) -> None:
    round.phase = "chain" if round.held else "start"  # "chain" is placing cards
    for seat, layout in enumerate(layouts):
        if layout.down_mask.bit_count() != layout.cards.count(FACE_DOWN):
            raise InvalidInput("nobody knows a face-down card in this game; write ? for it")
        if traits(rules).counts_down and len(layout.cards) <= rules.win_at:
            raise InvalidInput(f"{layout.name} has won already, as win_at is {rules.win_at}")
        wrong_slots = [
            slot
            for slot, card in enumerate(layout.cards, 1)
            if card != FACE_DOWN and not belongs_in_slot(rules, slot, card)
        ]
        if round.out_seat is not None and seat > round.out_seat:
            round.missing_counts[seat] = len(wrong_slots)
        elif wrong_slots:
            slot = wrong_slots[0]
            raise InvalidInput(
                f"{layout.cards[slot - 1]} cannot lie in {layout.name}'s slot {slot}"
            )
    round.finished_seats = tuple(
        seat for seat in round.finished_seats if not round.missing_counts[seat]
    )
