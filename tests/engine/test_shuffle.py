import os
import subprocess
import sys

import trashgolf as tg
from trashgolf.core.cards import cards_in_packs
from trashgolf.engine.deck import shuffled


def test_the_published_vectors():
    assert shuffled(range(10), "42", 1, 0) == [1, 7, 5, 6, 8, 0, 9, 2, 3, 4]
    assert shuffled(range(10), "é", 3, 2) == [2, 9, 3, 8, 5, 0, 1, 6, 4, 7]


def test_a_stack_goes_on_top_and_leaves_the_rest_in_order():
    pack = shuffled(cards_in_packs(1, 2), "s", 1, 0)
    game = tg.new_game("golf", seed="s", stack=[[pack[3], pack[20]]])
    assert game.events[0].layouts[0] == (pack[3], pack[20], *pack[:3], pack[4])


def test_no_deal_depends_on_earlier_play():
    def deals(bot):
        game = tg.play("golf", [bot, bot], seed=1, rules={"rounds": 3})
        return [event for event in game.events if event.type == "deal"]

    assert deals("random") == deals("greedy")


def test_the_hash_seed_changes_no_byte():
    code = (
        "import trashgolf as tg\n"
        "for game in 'golf', 'trash', 'garbage':\n"
        "    print(tg.play(game, ['random', 'greedy', 'expert'], seed=1).digest)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": n}
        )
        for n in ("0", "1", "77")
    }
    assert len(outputs) == 1
