"""House rules such as a user would write. Unlike those that ship, these read cards in play."""

import trashgolf as tg


@tg.house_rule("club.superstition")
class Superstition:
    """Nobody takes a 7, discards a low card, or puts a high one in slot 1."""

    def refuse(self, view, action):
        if action == "take" and tg.rank(view.discard[-1]) == "7":
            return "a 7 is unlucky"
        if action == "discard" and tg.rank(view.held) in "A2345":
            return "low cards are kept"
        if action == "place 1" and tg.rank(view.held) in "TJQK":
            return "slot 1 is for low cards"
        return None


@tg.house_rule("club.ace_in_first_slot")
class AceInFirstSlot:
    bonus: int = -2

    def settle(self, result):
        seats = [seat for seat, cards in enumerate(result.layouts) if cards[0].startswith("A")]
        return dict.fromkeys(seats, tg.ScoreItem("ace first", self.bonus, [1]))
