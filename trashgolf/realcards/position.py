"""A position typed from a real table, as the view of the player to move."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from trashgolf._util.wording import counted, printable, quote
from trashgolf.core.cards import JOKER, RANK_OF, packs, split_words, typed_card
from trashgolf.core.events import ALL, OWNER
from trashgolf.core.seats import DEFAULT_NAMES, MAX_PLAYERS, MIN_PLAYERS
from trashgolf.engine.deck import Deck
from trashgolf.engine.match import round_class
from trashgolf.engine.round import Round
from trashgolf.engine.slots import mask_of
from trashgolf.engine.trash.score import belongs
from trashgolf.engine.view_data import build_view
from trashgolf.errors import InvalidInput
from trashgolf.game.game import View
from trashgolf.realcards.layout import FACE_DOWN, read_layout, split_hand
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules
from trashgolf.rules.resolve import RulesLike, make_rules

_WORD = re.compile(r"[^\s,;/|]+")


class _Seat(NamedTuple):
    """`cards` has `FACE_DOWN` for one that the mover does not know, and `down` is a mask."""

    name: str
    is_out: bool
    cards: list[str]
    down: int


def position(
    game: str,
    layouts: Iterable[str],
    *,
    discard: str | Iterable[str] = (),
    held: str | None = None,
    rules: RulesLike = None,
) -> View:
    """Return the view of the player to move, or raise `InvalidInput` if the position cannot be.

    The mover's layout comes first, then the others clockwise. `?` is a face-down card, `(K)` one
    that the mover knows, and `Bob*=` is out. The `discard` pile's top comes last, and `held` is
    a card drawn from the stock. Suits are optional.

    >>> view = tg.position("golf", ["K ? 7 / ? 3 ?", "9 9 ? / ? ? ?"], discard="4 J 7")
    >>> tg.hint(view).action
    Action('take')
    """
    typed = [layouts] if isinstance(layouts, str) else list(layouts)
    if not MIN_PLAYERS <= len(typed) <= MAX_PLAYERS:
        players = f"{MIN_PLAYERS} to {MAX_PLAYERS} players"
        raise InvalidInput(f"a position has a layout for each of {players}, not {len(typed)}")
    checked = make_rules(game, rules, players=len(typed))
    seats = [_seat(checked, text, DEFAULT_NAMES[seat]) for seat, text in enumerate(typed)]
    words = split_words(discard) if isinstance(discard, str) else discard
    pile = [_card(checked, word, "the discard pile") for word in words]
    in_hand = [] if held is None else [_card(checked, held, "the held card")]
    totals = tuple(len(seat.cards) * traits(checked).counts_down for seat in seats)
    round = round_class(checked)(checked, Deck("position"), 1, len(seats) - 1, totals)
    *round.layouts, round.discard, in_hand, round.stock = _dealt(
        checked, [*(s.cards for s in seats), pile, in_hand]
    )
    if not round.stock and not in_hand:
        raise InvalidInput(
            "no card is left for the stock; the discard pile would have been reshuffled"
        )
    round.down = [seat.down for seat in seats]
    round.held, round.held_seen_by = "".join(in_hand), OWNER
    round.turns = min(max(len(pile) - checked.upcard, 0), checked.max_turns - 1)
    _set_out_player(round, seats)
    if isinstance(checked, GolfRules):
        _set_golf(round, checked, seats)
    else:
        _set_trash(round, checked, seats)
    round.resume()
    return build_view(View, game, round, 0, None)


def _card(rules: AnyRules, word: object, where: str) -> str:
    if card := typed_card(str(word).strip(), traits(rules).points):
        return card
    raise InvalidInput(f"{quote(word)} in {where} is not a card; write one as K, 10, 7h or joker")


def _seat(rules: AnyRules, text: str, default_name: str) -> _Seat:
    try:
        hand = split_hand(str(text))
        words = _WORD.findall(hand.cards)
        # Any card will do in a face-down slot, for checking the shape.
        cards = read_layout(rules, re.sub(r"\?\??", "K", re.sub(r"[()]", "", hand.cards)))
    except InvalidInput as error:
        raise InvalidInput(f"{quote(text)}: {error.message}") from None
    if len(words) != len(cards):
        raise InvalidInput(f"{quote(text)}: write a known face-down card with no spaces, as (K)")
    cards = [FACE_DOWN if "?" in word else card for word, card in zip(words, cards, strict=True)]
    down = mask_of(slot for slot, word in enumerate(words, 1) if "?" in word or "(" in word)
    return _Seat(printable(hand.name or default_name), hand.went_out, cards, down)


def _dealt(rules: AnyRules, groups: Sequence[Sequence[str]]) -> list[list[str]]:
    """The groups with a real card for each word, and then the cards that are left."""
    pack = packs(rules.decks, rules.jokers)
    left, dealt = list(pack), [list(group) for group in groups]
    places = [(group, i) for group in dealt for i in range(len(group))]
    # Cards with a suit choose first, and face-down ones last.
    for group, i in sorted(places, key=lambda p: (p[0][p[1]] == FACE_DOWN, -len(p[0][p[1]]))):
        word = group[i]
        card = next((card for card in left if word in {card, RANK_OF[card], FACE_DOWN}), None)
        if card is None:
            held = sum(word in {card, RANK_OF[card], FACE_DOWN} for card in pack)
            what, option = (
                "cards" if word == FACE_DOWN else f"of {word}",
                "jokers" if word == JOKER else "decks",
            )
            fix = f"if you play with more, set {option}"
            raise InvalidInput(f"there are more {what} than the {held} in the packs; {fix}")
        left.remove(card)
        group[i] = card
    return [*dealt, left]


def _set_out_player(round: Round, seats: Sequence[_Seat]) -> None:
    """Who is out: the one with a star, or else the first with nothing face down."""
    rules = round.rules
    starred = [index for index, seat in enumerate(seats) if seat.is_out]
    if len(starred) > 1:
        raise InvalidInput("only one player goes out in a round; keep one *")
    if seats[0].is_out or not seats[0].down:
        raise InvalidInput("the first layout is the mover's, so it cannot be out or all face up")
    round.out = out = next(iter(starred or [i for i, s in enumerate(seats) if not s.down]), None)
    if out is None:
        return
    if not rules.last_turn:
        raise InvalidInput(f"{seats[out].name} is out, so without last_turn the round is over")
    if seats[out].down and not traits(rules).knocks:
        raise InvalidInput(f"{seats[out].name} cannot be out with a card face down")
    for index, seat in enumerate(seats):
        if index < out and not seat.down:
            raise InvalidInput(f"{seat.name} has yet to play, so must have a card face down")
        if index > out and seat.down and not round.lookups.late_reveal:
            raise InvalidInput(f"{seat.name} has had a last turn, so must have no card face down")
    shown = range(out, out + 1 if round.lookups.late_reveal else len(seats))
    round.finished = tuple(index for index in shown if not seats[index].down)


def _set_golf(round: Round, rules: GolfRules, seats: Sequence[_Seat]) -> None:
    for index, seat in enumerate(seats):
        for slot, card in enumerate(seat.cards, 1):
            if seat.down >> slot - 1 & 1 and card != FACE_DOWN:
                if not (rules.place_face_down or (rules.peeks and not index)):
                    raise InvalidInput(
                        f"under these rules the mover cannot know {seat.name}'s slot {slot}"
                    )
                round.seen_by[index, slot] = ALL if index else OWNER
            elif index and slot > len(seat.cards) - rules.peeks:
                round.seen_by[index, slot] = OWNER
    turned = [len(seat.cards) - seat.down.bit_count() for seat in seats]
    if turned[0] >= rules.flips:
        round.phase = "drawn" if round.held else "start"
        return
    waiting = next((index for index, up in enumerate(turned) if index and up), len(seats))
    has_begun = round.held or len(round.discard) > 1
    if has_begun or set(turned[waiting:]) - {rules.flips}:
        first = counted(rules.flips, "card")
        raise InvalidInput(f"the mover must turn up {first} before play; if you do not, set flips")
    round.phase, round.dealer = "opening", waiting - 1


def _set_trash(round: Round, rules: TrashRules, seats: Sequence[_Seat]) -> None:
    round.phase = "chain" if round.held else "start"
    for index, seat in enumerate(seats):
        if seat.down.bit_count() != seat.cards.count(FACE_DOWN):
            raise InvalidInput("nobody knows a face-down card in this game; write ? for it")
        if traits(rules).counts_down and len(seat.cards) <= rules.win_at:
            raise InvalidInput(f"{seat.name} has won already, as win_at is {rules.win_at}")
        wrong = [
            s
            for s, card in enumerate(seat.cards, 1)
            if card != FACE_DOWN and not belongs(rules, s, card)
        ]
        if round.out is not None and index > round.out:
            round.missing[index] = len(wrong)
        elif wrong:
            raise InvalidInput(
                f"{seat.cards[wrong[0] - 1]} cannot lie in {seat.name}'s slot {wrong[0]}"
            )
    round.finished = tuple(seat for seat in round.finished if not round.missing[seat])
