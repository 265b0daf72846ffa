"""A verifier written from the manual, which shares no code with the library.

It can be told to get one rule wrong. Each `self.breaks("name")` marks where, and the conformance
folder must have a file of that name on which it then gives the wrong verdict.
"""

from hashlib import shake_128
from itertools import combinations
from math import ceil

import second_house_rules as house

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "Jk"]
ACTIONS = ("draw", "take", "discard", "pass", "knock", "place", "flip")


def rank(card):
    return card if card == "Jk" else card[0]


def defaults(game, seats):
    common = {"decks": ceil(seats / 4), "jokers": 2, "upcard": True, "last_turn": True}
    common |= {"out_leads": False, "rounds": 1, "max_turns": 1000, "house": []}
    if game == "golf":
        return common | {
            "rows": 2, "columns": 3, "flips": 2, "flip_after_discard": "must",
            "flip_without_draw": True, "never_cancel": [], "twin_columns": 0, "out_penalty": 0,
            "points": dict(zip(RANKS, [*range(1, 11), 10, 10, 0, -13], strict=True)),
            "target": 0, "peeks": 0, "place_face_down": False, "knock": False,
            "late_reveal": False, "matches": ["columns"], "match_points": dict.fromkeys(RANKS, 0),
            "sets": [], "block": 0, "out_doubles": False, "out_points": 0,
        }  # fmt: skip
    trash = common | {
        "rounds": 200, "size": 10, "wild": ["K", "Jk"], "skip": [], "move_wilds": True,
        "lucky_flip": True, "scoring": "countdown", "penalty": 1, "take_any": False, "win_at": 0,
    }  # fmt: skip
    garbage = {
        "jokers": 0, "last_turn": False, "rounds": 9, "size": 9 if seats < 5 else 10,
        "wild": ["K"], "skip": ["Q"], "move_wilds": False, "lucky_flip": False,
        "scoring": "penalty",
    }  # fmt: skip
    return trash | garbage if game == "garbage" else trash


def verdict(records, fault=None, misread=None):
    """`valid`, `unfinished` or the number of the first faulty line."""
    game = start(records[0], fault, misread)
    for index, record in enumerate(records[1:]):
        if index == len(game.log) and not game.play(record):
            return index + 2
        if game.log[index] != record:
            return index + 2
    return "valid" if game.is_over and len(game.log) == len(records) - 1 else "unfinished"


def start(header, fault=None, misread=None):
    """`misread` may change the rules, as a verifier does that gets an option wrong."""
    golf, trash = (RecordedGolf, RecordedTrash) if header.get("recorded") else (Golf, Trash)
    return (golf if header["game"] == "golf" else trash)(header, fault, misread)


class Game:
    def __init__(self, header, fault, misread):
        self.header, self.fault, self.log, self.is_over = header, fault, [], False
        self.seats = len(header["players"])
        given = header["rules"]
        usual = defaults(header["game"], 2 if self.breaks("defaults-follow-seats") else self.seats)
        if given.get("target") and not self.breaks("target-allows-many-rounds"):
            usual["rounds"] = 100
        self.rules = {
            name: value | given.get(name, {}) if isinstance(value, dict) else given.get(name, value)
            for name, value in usual.items()
        }
        if misread:
            self.rules |= misread(self.rules, usual)
        self.round, self.totals = 0, [self.starting_total()] * self.seats
        self.deal(0 if self.breaks("last-seat-deals-first") else self.seats - 1)

    def breaks(self, rule):
        return self.fault == rule

    def write(self, kind, **fields):
        self.log.append({"type": kind, **fields})

    def clockwise(self, first):
        return [(first + step) % self.seats for step in range(self.seats)]

    def shuffled(self, cards, k, on_top):
        number = 1 if self.breaks("shuffle-follows-round") else self.round
        k = min(k, 1) if self.breaks("shuffle-follows-reshuffle") else k
        text = f"trashgolf/1/{number}/{k}/{self.header['seed']}"
        encoding = "latin-1" if self.breaks("seed-is-utf-8") else "utf-8"
        words, cards = shake_128(text.encode(encoding, "replace")).digest(4 * len(cards)), [*cards]
        for step, i in enumerate(range(len(cards) - 1, 0, -1)):
            j = int.from_bytes(words[4 * step : 4 * step + 4], "little") % (i + 1)
            cards[i], cards[j] = cards[j], cards[i]
        top = []
        for card in on_top:
            if card in cards:
                places = [i for i, other in enumerate(cards) if other == card]
                top.append(cards.pop(places[-self.breaks("stack-takes-first-copy")]))
            elif self.breaks("restack-passes-over-absent-card"):
                break
        return top + cards

    def deal(self, dealer):
        self.round += 1
        rules, sizes = self.rules, self.sizes()
        suited, jokers = [r + suit for suit in "cdhs" for r in RANKS[:-1]], ["Jk"] * rules["jokers"]
        pack = (suited + jokers) * rules["decks"]
        if self.breaks("jokers-follow-each-pack"):
            pack = suited * rules["decks"] + jokers * rules["decks"]
        stack = [] if self.breaks("stack") else self.header.get("stack", [])
        which = 0 if self.breaks("stack-for-each-round") else self.round - 1
        self.stock = self.shuffled(pack, 0, stack[which] if which < len(stack) else [])
        order = self.clockwise(dealer + 1 if self.breaks("seat-0-is-dealt-first") else 0)
        turns = [(slot, seat) for seat in order for slot in range(sizes[seat])]
        self.layouts = [[] for _ in sizes]
        for _, seat in sorted(turns) if self.breaks("layouts-are-dealt-whole") else turns:
            self.layouts[seat].append(self.stock.pop(0))
        self.pile = [self.stock.pop(0)] if rules["upcard"] else []
        self.down = [set(range(1, size + 1)) for size in sizes]
        self.dealer, self.player = dealer, (dealer + 1) % self.seats
        self.held, self.out, self.phase = None, None, "start"
        self.turns = self.reshuffles = 0
        self.completed, self.revealed = [], {}
        layouts, upcard = [[*cards] for cards in self.layouts], self.pile[0] if self.pile else None
        self.write("deal", round=self.round, dealer=dealer, layouts=layouts, upcard=upcard)
        self.begin_round()

    def play(self, record):
        """Returns whether the record is a move that may be made now."""
        kind, seat = record["type"], record.get("player")
        if self.is_over:
            return False
        if kind == "stop" and (self.round > 1 or self.breaks("no-stop-in-first-round")):
            self.write("stop")
            self.end_game("stopped", range(self.seats))
        elif kind == "forfeit" and (seat == self.player or not self.breaks("forfeit-out-of-turn")):
            reason = record["reason"]
            self.write(kind, player=seat, reason=self.reason(reason))
            keeps = self.breaks("forfeiter-cannot-win")
            self.end_game("forfeit", [s for s in range(self.seats) if s != seat or keeps])
        elif seat == self.player and (kind, record.get("slot")) in house.allowed(self):
            self.act(kind, record.get("slot"))
        else:
            return False
        return True

    def reason(self, reason):
        return "unknown" if self.breaks(f"ending-{reason}") else reason

    def pick_up(self, kind):
        if kind == "draw" and not self.stock:
            self.reshuffle()
        self.held = self.stock.pop(0) if kind == "draw" else (self.pile or ["As"]).pop()
        self.write(kind, player=self.player, card=self.held)

    def put_down(self):
        self.pile.append(self.held)
        self.held = None

    def place(self, slot):
        layout = self.layouts[self.player]
        card, self.held = self.held, layout[slot - 1]
        layout[slot - 1] = card
        self.write("place", player=self.player, slot=slot, card=card, replaced=self.held)

    def reveal(self, seat):
        slots = sorted(self.down[seat])
        if slots or (self.breaks("no-empty-reveal") and seat not in self.revealed):
            cards = [self.layouts[seat][slot - 1] for slot in slots]
            self.write("reveal", player=seat, slots=slots, cards=cards)
        self.revealed.setdefault(seat, slots)
        self.down[seat] = set()
        self.completed += [seat] * (seat not in self.completed)

    def end_turn(self, knocks=False, skips=False):
        rules, mover = self.rules, self.player
        self.turns += 1
        self.phase = "start"
        if self.out is not None:
            if not self.down[mover] and self.breaks("one-out-in-a-round"):
                self.write("out", player=mover)
            if not rules.get("late_reveal") and not self.breaks("last-turn-ends-in-reveal"):
                self.reveal(mover)
        elif knocks or not self.down[mover]:
            if self.turns >= rules["max_turns"] and self.breaks("out-comes-before-limit"):
                return self.end_round("limit")
            self.out, self.completed = mover, [mover]
            self.write("out", player=mover)
            if self.breaks("knocker-is-revealed-at-the-end"):
                self.reveal(mover)
            if not rules["last_turn"]:
                return self.end_round("out")
        return self.pass_turn_to(self.past_any_skip((mover + 1) % self.seats, skips))

    def past_any_skip(self, seat, skips):
        if not skips or (seat == self.out and not self.breaks("out-player-is-not-skipped")):
            return seat
        self.write("skip", player=seat)
        self.turns += self.breaks("skipped-turn-is-not-counted")
        if self.out is not None and not self.breaks("skipped-player-is-revealed"):
            self.reveal(seat)
        return (seat + 1) % self.seats

    def pass_turn_to(self, seat):
        if seat == self.out:
            return self.end_round("out")
        if not self.stock and self.breaks("limit-comes-before-reshuffle"):
            self.reshuffle()
        may_hit_limit = self.out is None or self.breaks("no-limit-once-out")
        if may_hit_limit and self.turns >= self.rules["max_turns"]:
            return self.end_round("limit")
        if not self.stock:
            if (self.out is None or self.breaks("not-blocked-once-out")) and self.is_blocked(seat):
                return self.end_round("blocked")
            if not self.breaks("reshuffle-comes-before-the-turn"):
                self.reshuffle()
        self.player = seat
        return None

    def reshuffle(self):
        self.reshuffles += 1
        kept = [] if self.breaks("reshuffle-leaves-top-card") else self.pile[-1:]
        cards, self.pile = self.pile[: len(self.pile) - len(kept)], kept
        cards = cards[::-1] if self.breaks("reshuffle-starts-from-bottom") else cards
        rounds = [] if self.breaks("restack") else self.header.get("restack", [])
        number = 1 if self.breaks("restack-for-each-round") else self.round
        lists = rounds[number - 1] if number <= len(rounds) else []
        k = 1 if self.breaks("restack-for-each-reshuffle") else self.reshuffles
        self.stock = self.shuffled(cards, self.reshuffles, lists[k - 1] if k <= len(lists) else [])
        self.write("reshuffle", stock=len(self.stock))

    def end_round(self, reason):
        for seat in self.clockwise(0 if self.breaks("reveals-go-clockwise") else self.player + 1):
            self.reveal(seat)
        scores = house.settled(self, self.scores())
        self.totals = [total + score for total, score in zip(self.totals, scores, strict=True)]
        layouts, reason = [[*cards] for cards in self.layouts], self.reason(reason)
        fields = {"layouts": layouts, "scores": scores, "totals": self.totals}
        self.write("round_end", round=self.round, reason=reason, **fields)
        is_last = self.round >= self.rules["rounds"]
        early = None if is_last and self.breaks(self.LAST_ROUND_RULE) else self.early_ending()
        if early or is_last:
            return self.end_game(*(early or ("rounds", range(self.seats))))
        dealer = self.dealer + (not self.breaks("deal-moves-on"))
        if self.rules["out_leads"] and self.out is not None:
            dealer = self.out - (not self.breaks("out-player-leads-not-deals"))
        elif self.rules["out_leads"] and self.breaks("deal-moves-on-with-nobody-out"):
            dealer = self.dealer
        if (starter := house.starter(self, scores)) is not None:
            dealer = starter - 1
        return self.deal(dealer % self.seats)

    def end_game(self, reason, candidates):
        best = min(self.totals[seat] for seat in candidates)
        anyone = reason == "forfeit" and self.breaks("lowest-wins-after-forfeit")
        winners = [seat for seat in sorted(candidates) if self.totals[seat] == best or anyone]
        winners = winners[:1] if self.breaks("lowest-totals-share-the-win") else winners
        self.write("game_end", reason=self.reason(reason), totals=self.totals, winners=winners)
        self.is_over = True


class Golf(Game):
    LAST_ROUND_RULE = "target-comes-before-rounds"

    def starting_total(self):
        return 0

    def sizes(self):
        return [self.rules["rows"] * self.rules["columns"]] * self.seats

    def is_blocked(self, _next_seat):
        return False

    def early_ending(self):
        return (
            ("target", range(self.seats)) if 0 < self.rules["target"] <= max(self.totals) else None
        )

    def begin_round(self):
        size, peeks = self.sizes()[0], self.rules["peeks"]
        first = 1 if self.breaks("peeks-are-the-last-slots") else size - peeks + 1
        slots = list(range(first, first + peeks))
        for seat in self.clockwise(self.player * self.breaks("peeks-start-at-seat-0")) * bool(
            slots
        ):
            cards = [self.layouts[seat][slot - 1] for slot in slots]
            self.write("peek", player=seat, slots=slots, cards=cards)
        order = self.clockwise(0 if self.breaks("starter-flips-first") else self.player)
        self.flippers = [seat for seat in order for _ in range(self.rules["flips"])]
        if self.breaks("opening-flips-are-made-together"):
            self.flippers = order * self.rules["flips"]
        if self.flippers:
            self.phase, self.player = "opening", self.flippers[0]

    def flip_rule(self):
        rule, is_last = self.rules["flip_after_discard"], len(self.down[self.player]) == 1
        return rule if rule != "unless_last" else "may" if is_last else "must"

    def legal(self):
        slots = range(1, self.sizes()[0] + 1)
        down = [slot for slot in slots if slot in self.down[self.player]]
        flips = [("flip", s) for s in (slots if self.breaks("flip-needs-face-down-card") else down)]
        places = [("place", s) for s in (down if self.breaks("place-on-any-slot") else slots)]
        may_knock = self.rules["knock"] and (self.out is None or self.breaks("no-knock-once-out"))
        takes = [("take", None)] * (bool(self.pile) or self.breaks("no-take-from-empty-pile"))
        return {
            "opening": flips + [("knock", None)] * (may_knock and self.breaks("no-opening-knock")),
            "draw": [("discard", None), *places],
            "take": [("discard", None)] * self.breaks("taken-card-must-be-placed") + places,
            "flip": [("pass", None)] * (self.flip_rule() == "may") + flips,
            "start": [("draw", None), *takes]
            + [("pass", None)] * self.breaks("turn-cannot-be-passed")
            + [("knock", None)] * may_knock
            + flips * self.rules["flip_without_draw"],
        }[self.phase]

    def act(self, kind, slot):
        seat = self.player
        if kind in {"draw", "take"}:
            self.pick_up(kind)
            self.phase = kind
            return
        if kind == "discard":
            self.write(kind, player=seat, card=self.held)
            self.put_down()
            if self.flip_rule() != "never":
                self.phase = "flip"
                return
        elif kind == "place":
            self.lay(slot)
        elif kind == "flip":
            self.down[seat].discard(slot)
            self.write(kind, player=seat, slot=slot, card=self.layouts[seat][slot - 1])
            if self.phase == "opening":
                self.turns += self.breaks("opening-flips-are-no-turns")
                self.flippers.pop(0)
                self.player = self.flippers[0] if self.flippers else (self.dealer + 1) % self.seats
                self.phase = "opening" if self.flippers else "start"
                return
        else:
            self.write(kind, player=seat)
        self.end_turn(knocks=kind == "knock")

    def lay(self, slot):
        self.place(slot)
        self.put_down()
        shows = self.phase == "take" and self.breaks("taken-card-is-placed-face-down")
        if shows or not self.rules["place_face_down"]:
            self.down[self.player].discard(slot)
        elif self.breaks("face-up-slot-stays-face-up"):
            self.down[self.player].add(slot)

    def scores(self):
        scores = [self.score(layout) for layout in self.layouts]
        if self.out is not None:
            rules, own = self.rules, scores[self.out]
            early = rules["out_points"] * self.breaks("out-points-come-last")
            own += early
            best = min(score for seat, score in enumerate(scores) if seat != self.out)
            if best < own or (best == own and self.breaks("a-tie-is-not-beaten")):
                penalty = rules["out_penalty"]
                doubles = rules["out_doubles"] and (own > 0 or self.breaks("no-doubling-below-0"))
                own += penalty + doubles * (own + penalty * self.breaks("doubling-before-penalty"))
            scores[self.out] = own + rules["out_points"] - early
        return scores

    def matched_groups(self, ranks):
        rules, width, places = self.rules, self.rules["columns"], range(len(ranks))
        lines = {
            "columns": [places[first::width] for first in range(width)],
            "rows": [places[first : first + width] for first in places[::width]],
            "diagonals": [places[:: width + 1], places[width - 1 : -1 : width - 1]],
        }
        if self.breaks("both-diagonals-match"):
            del lines["diagonals"][1]
        if self.breaks("whole-line-must-match"):
            lines = {kind: [line[:2] for line in some] for kind, some in lines.items()}
        alike = [rules["points"][r] if self.breaks("matches-are-by-rank") else r for r in ranks]
        matched = {
            kind: [[*line] for line in some if len({alike[i] for i in line}) == 1]
            for kind, some in lines.items()
        }
        matched["anywhere"] = [pair for one in set(ranks) for pair in self.pairs(ranks, one)]
        counts_columns = "columns" in rules["matches"] or self.breaks("column-bonuses-need-columns")
        groups = [group for kind in rules["matches"] for group in matched[kind]]
        return groups, matched["columns"] * counts_columns

    def pairs(self, ranks, one):
        held = [i for i, other in enumerate(ranks) if other == one]
        held = held[::-1] if self.breaks("pairs-go-in-slot-order") else held
        if self.breaks("third-card-is-no-pair"):
            return [held] * (len(held) > 1)
        pairs = [held[i : i + 2] for i in range(0, len(held) - 1, 2)]
        return pairs[:1] if self.breaks("four-cards-are-two-pairs") else pairs

    def score(self, layout):
        rules, free, total, ranks = self.rules, set(), 0, [rank(card) for card in layout]
        never = rules["never_cancel"] + ["Jk"] * self.breaks("jokers-cancel-too")
        groups, columns = self.matched_groups(ranks)
        for group in groups:
            one = ranks[group[0]]
            if self.breaks("card-may-serve-two-groups") and free & {*group}:
                continue
            if one not in never or self.breaks("match-points-need-cancelling"):
                times = len(group) if self.breaks("match-points-are-for-a-group") else 1
                total += rules["match_points"][one] * times
            free |= {*group} if one not in never else set()
        for square in self.blocks(ranks):
            total += rules["block"]
            counts = ranks[min(square)] in never and not self.breaks("block-keeps-never-cancel")
            free |= set() if counts or self.breaks("block-cards-score-nothing") else square
        counting = {i: rules["points"][one] for i, one in enumerate(ranks) if i not in free}
        total += house.card_total(rules, layout, ranks, counting)
        return total + self.column_bonuses([ranks[column[0]] for column in columns], never)

    def blocks(self, ranks):
        width, used = self.rules["columns"], set()
        corners = [i for i in range(len(ranks) - width) if (i + 1) % width and self.rules["block"]]
        for i in corners[::-1] if self.breaks("blocks-go-in-slot-order") else corners:
            square = {i, i + 1, i + width, i + width + 1}
            is_free = not square & used or self.breaks("card-serves-one-block")
            if len({ranks[place] for place in square}) == 1 and is_free:
                used |= square
                yield square

    def column_bonuses(self, matched, never):
        total, sets = 0, self.rules["sets"]
        twins = [r for r in matched if r not in never or self.breaks("twins-must-be-cancelled")]
        twins = ["any"] * len(twins) if self.breaks("twins-are-of-one-rank") else twins
        for one in set(twins):
            pairs = twins.count(one) // 2
            if self.breaks("twins-are-disjoint"):
                pairs = len([*combinations(range(twins.count(one)), 2)])
            pairs = min(pairs, 1) if self.breaks("four-columns-are-two-twins") else pairs
            total += self.rules["twin_columns"] * pairs
        counted = [
            r for r in matched if r not in never or not self.breaks("sets-need-no-cancelling")
        ]
        sizes = [counted.count(one) for one in set(counted) if counted.count(one) > 1 and sets]
        for size in sizes[:1] if self.breaks("each-rank-has-its-set") else sizes:
            if size - 1 <= len(sets) or not self.breaks("last-set-entry-serves-more"):
                total += sets[min(size - 1, len(sets)) - 1]
        return total


class Trash(Game):
    LAST_ROUND_RULE = "won-comes-before-rounds"

    @property
    def counts_down(self):
        return self.rules["scoring"] == "countdown"

    def starting_total(self):
        return self.rules["size"] * self.counts_down

    def sizes(self):
        shrinks = self.counts_down and not self.breaks("hand-is-as-long-as-total")
        return self.totals if shrinks else [self.rules["size"]] * self.seats

    def begin_round(self):
        skips = self.pile and rank(self.pile[0]) in self.rules["skip"]
        self.player = self.past_any_skip(self.player, skips and self.breaks("upcard-skips-nobody"))

    def fits(self, seat, card):
        rules, slots = self.rules, []
        for slot, lying in enumerate(self.layouts[seat], 1):
            is_down, is_own = slot in self.down[seat], rank(card) == RANKS[slot - 1]
            gives_way = rank(lying) in rules["wild"] or self.breaks("only-a-wild-is-displaced")
            is_open = is_down or (rules["move_wilds"] and gives_way)
            for_wild = is_open if self.breaks("wild-needs-face-down-slot") else is_down
            if (rank(card) in rules["wild"] and for_wild) or (is_own and is_open):
                slots.append(slot)
        return slots

    def is_blocked(self, next_seat):
        seats = [next_seat] if self.breaks("blocked-minds-every-layout") else range(self.seats)
        pile = self.pile[:-1] if self.breaks("blocked-minds-top-card") else self.pile
        return not any(self.fits(seat, card) for seat in seats for card in pile)

    def legal(self):
        if self.held is None:
            any_card = self.rules["take_any"] or self.breaks("only-fitting-discard-is-taken")
            may_take = bool(self.pile and (any_card or self.fits(self.player, self.pile[-1])))
            if may_take and self.breaks("fitting-discard-may-be-left"):
                return [("take", None)]
            return [("draw", None)] + [("take", None)] * may_take
        slots = self.fits(self.player, self.held) if self.down[self.player] else []
        only_displaces = not self.down[self.player] & {*slots}
        may_discard = self.breaks("fitting-card-must-be-placed") or (
            only_displaces and self.breaks("natural-must-displace-wild")
        )
        return [("discard", None)] * (may_discard or not slots) + [("place", s) for s in slots]

    def act(self, kind, slot):
        if kind in {"draw", "take"}:
            self.pick_up(kind)
            self.phase = kind
            return
        skips = rank(self.held) in self.rules["skip"]
        if kind == "discard":
            self.write(kind, player=self.player, card=self.held)
            skips &= {
                "draw": True,
                "take": self.breaks("taken-queen-skips-nobody"),
                "chain": not self.breaks("uncovered-queen-skips"),
            }[self.phase]
        else:
            self.place(slot)
            self.down[self.player].discard(slot)
            self.phase = "chain"
            if self.down[self.player] or self.breaks("last-place-ends-the-turn"):
                return
            skips = rank(self.held) in self.rules["skip"] and self.breaks("last-card-skips-nobody")
        self.put_down()
        self.end_turn(skips=skips)

    def missing(self, seat):
        def is_lucky(slot):
            card = rank(self.layouts[seat][slot - 1])
            is_wild = card in self.rules["wild"] and not self.breaks("revealed-wild-is-lucky")
            is_own = card == RANKS[slot - 1] and not self.breaks("revealed-own-rank-is-lucky")
            return self.rules["lucky_flip"] and (is_wild or is_own)

        return sum(not is_lucky(slot) for slot in self.revealed[seat])

    def scores(self):
        missing = [self.missing(seat) for seat in range(self.seats)]
        if self.counts_down:
            only_out = self.breaks("last-turn-can-complete-a-hand")
            return [-(not n and (s == self.out or not only_out)) for s, n in enumerate(missing)]
        most = 1 if self.breaks("penalty-is-for-each-slot") else 10
        return [self.rules["penalty"] * min(count, most) for count in missing]

    def early_ending(self):
        goal = self.rules["win_at"] or self.breaks("last-hand-must-be-completed")
        order = range(self.seats) if self.breaks("first-to-complete-wins") else self.completed
        if self.breaks("first-to-be-revealed-wins") and self.out not in self.finishers(order, goal):
            order = sorted(order)
        finishers = self.finishers(order, goal) if self.counts_down else []
        if not finishers:
            return None
        return "won", finishers if self.breaks("won-has-one-winner") else finishers[:1]

    def finishers(self, order, goal):
        return [seat for seat in order if self.totals[seat] == goal]


class Recorded(Game):
    """Format version 3: a game that was recorded from real cards."""

    is_waiting = False

    def shuffled(self, cards, k, on_top):
        self.pack = self.pack if k else cards
        self.reshuffled = [rank(card) for card in cards]
        return [*on_top, *["??"] * len(cards)][: len(cards)]

    def pick_up(self, kind):
        if kind == "draw" and self.reshuffles and (card := self.stock[0]) != "??":
            source = rank(card) if rank(card) in self.reshuffled else "?"
            table = [card, *self.pile, *(each for layout in self.layouts for each in layout)]
            ranks, pack_ranks = [*map(rank, table)], [*map(rank, self.pack)]
            is_too_many = ranks.count(rank(card)) > pack_ranks.count(rank(card))
            is_too_many |= card in self.pack and table.count(card) > self.pack.count(card)
            if source in self.reshuffled and not is_too_many:
                self.reshuffled.remove(source)
            else:
                self.stock[0] = "??"
        super().pick_up(kind)

    def legal(self):
        return [] if self.is_waiting else super().legal()

    def end_round(self, reason):
        for seat in self.clockwise(self.player + 1):
            self.reveal(seat)
        self.is_waiting = any(map(self.lacks_a_card, range(self.seats)))
        return None if self.is_waiting else super().end_round(reason)


class RecordedGolf(Recorded, Golf):
    def lacks_a_card(self, seat):
        return "??" in self.layouts[seat]


class RecordedTrash(Recorded, Trash):
    def may_fit(self, seat, card):
        rules, slots = self.rules, self.fits(seat, card)
        for slot, lying in enumerate(self.layouts[seat], 1):
            may_be_wild = rank(lying) in rules["wild"] or (lying == "??" and rules["wild"])
            may_be_open = slot in self.down[seat] or (rules["move_wilds"] and may_be_wild)
            slots += [slot] * bool(may_be_open and rank(card) in {"?", RANKS[slot - 1]})
        return slots

    def legal(self):
        card = self.held or (self.pile[-1] if self.pile else None)
        slots = self.may_fit(self.player, card) if card and not self.is_waiting else []
        if self.held is None:
            return super().legal() + [("take", None)] * bool(slots)
        must_place = self.phase == "take" and not self.rules["take_any"]
        return [("place", slot) for slot in slots] + super().legal() * (not must_place)

    def is_blocked(self, next_seat):
        may_go_on = any(self.may_fit(s, card) for s in range(self.seats) for card in self.pile)
        lists = [*self.header.get("restack", []), *[[]] * self.round][self.round - 1]
        has_no_stock = lists[self.reshuffles : self.reshuffles + 1] == [[]]
        return super().is_blocked(next_seat) and (has_no_stock or not may_go_on)

    def lacks_a_card(self, seat):
        unknown = sum(self.layouts[seat][slot - 1] == "??" for slot in self.revealed[seat])
        is_certain = self.counts_down and self.missing(seat) > unknown
        return self.rules["lucky_flip"] and unknown and not is_certain
