"""Our speed beside the peers', interleaved in one run, as medians of ratios.

    pip install --group benchmarks ".[rl]"
    python tests/benchmarks/speed.py [WORD]

With WORD, only the rows whose names hold it are run. Run it on an idle machine.
"""

import io
import os
import random
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from statistics import median
from time import perf_counter

import orjson

import trashgolf as tg

# Many short turns, so that both sides of a ratio meet the same moods of a noisy machine.
REPEATS, PROCESS_REPEATS = 61, 15
SECONDS = 0.03
GAMES = ("golf", "trash", "garbage")
NINE_ROUNDS = {"rounds": 9}
COMMAND = [str(Path(sys.executable).with_name("trashgolf"))]
IDLE_TYPER = "import typer\ndef main(path: str) -> None: pass\ntyper.run(main)"
scratch = tempfile.TemporaryDirectory()


def rate(work):
    """Units a second, for work that returns how many units it did."""
    start, done = perf_counter(), 0
    while perf_counter() - start < SECONDS:
        done += work()
    return done / (perf_counter() - start)


def our_loop(name):
    choice = random.choice
    game = tg.new_game(name, players=4, seed=random.getrandbits(40), rules=NINE_ROUNDS)
    decisions = 0
    while not game.is_over:
        game.apply(choice(game.legal_actions()))
        decisions += 1
    return decisions


@cache
def crazy_eights():
    import pyspiel

    return pyspiel.load_game("crazy_eights", {"players": 4})


def spiel_loop():
    """Chance nodes are played by the same cheap call, and take no part in the count."""
    choice = random.choice
    state = crazy_eights().new_initial_state()
    decisions = 0
    while not state.is_terminal():
        decisions += not state.is_chance_node()
        state.apply_action(choice(state.legal_actions()))
    return decisions


def lean_spiel_loop():
    """One call answers both questions, so the counting costs OpenSpiel nothing."""
    choice = random.choice
    state = crazy_eights().new_initial_state()
    decisions = 0
    while (player := state.current_player()) != -4:  # terminal
        state.apply_action(choice(state.legal_actions()))
        decisions += player >= 0
    return decisions


@cache
def spiel_decisions_a_game():
    return sum(spiel_loop() for _ in range(3000)) / 3000


def spiel_in_cpp():
    import pyspiel

    bots = [pyspiel.make_uniform_random_bot(seat, random.getrandbits(30)) for seat in range(4)]
    for _ in range(50):
        pyspiel.evaluate_bots(crazy_eights().new_initial_state(), bots, random.getrandbits(30))
    return 50 * spiel_decisions_a_game()


@cache
def replays(copies=1):
    played = [
        tg.play(name, ["random"] * 4, seed=seed, rules=NINE_ROUNDS)
        for seed in range(5)
        for name in GAMES
    ]
    data = b"".join(game.dumps() for game in played)
    return data * copies, sum(game.action_count for game in played) * copies


def validate():
    data, actions = replays()
    assert tg.validate(data)
    return actions


def only_orjson():
    data, actions = replays()
    for line in io.BytesIO(data):
        orjson.loads(line)
    return actions


@cache
def chess_games():
    import chess.pgn

    rng, texts, moves = random.Random(1), [], 0
    for _ in range(10):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 80:
            board.push(rng.choice(list(board.legal_moves)))
        texts.append(str(chess.pgn.Game.from_board(board)))
        moves += board.ply()
    return "\n\n".join(texts), moves


def chess_read():
    import chess.pgn

    text, moves = chess_games()
    file = io.StringIO(text)
    while game := chess.pgn.read_game(file):
        assert not game.errors
    return moves


def simulate(name):
    return tg.simulate(name, ["random"] * 4, games=16, rules=NINE_ROUNDS).actions


def copier(round_number):
    @cache
    def position():
        game = tg.new_game("golf", players=4, seed=1, rules={"rounds": 200})
        while game.round < round_number:
            game.apply(random.choice(game.legal_actions()))
        return game

    def work():
        game = position()
        for _ in range(1000):
            game.copy()
        return 1000

    return work


def processes(*commands):
    """Run the commands at once, and count each as one unit."""
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert all(process.wait() == 0 for process in running)
    return len(running)


@cache
def replay_file(size):
    path = Path(scratch.name, f"{size}.jsonl")
    one_game = tg.play("golf", ["random"] * 2, seed=1).dumps()
    path.write_bytes(replays(300)[0] if size == "long" else one_game)
    return str(path)


def long_simulation(jobs):
    players = ["-p", "random"] * 4
    return [*COMMAND, "simulate", "golf", *players, "-r", "rounds=9", "--games", "6000", "-j", jobs]


def long_validation(jobs):
    return [*COMMAND, "validate", replay_file("long"), "-j", jobs]


@cache
def choices():
    """Positions with a real choice, from greedy's games of Golf for two."""
    found, greedy = [], tg.builtin_bot("greedy")
    for seed in range(20):
        game = tg.new_game("golf", seed=seed)
        while not game.is_over:
            view = game.view(game.player)
            if len(view.legal) > 1:
                found.append((game.copy(), view))
            game.apply(greedy(view, None))
    return found


def on_choices(use):
    def work():
        for game, view in choices():
            use(game, view)
        return len(choices())

    return work


def bot(name):
    return on_choices(lambda game, view: tg.builtin_bot(name)(view, None))


@cache
def finished_game():
    return tg.play("golf", ["random"] * 4, seed=1, rules=NINE_ROUNDS)


def dumps():
    finished_game().dumps()
    return finished_game().action_count


@cache
def environments():
    import rlcard

    import trashgolf.rl

    return trashgolf.rl.env("golf", players=2), rlcard.make("uno")


def our_environment():
    env, steps = environments()[0], 0
    env.reset()
    for _ in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        env.step(None if is_over else random.choice(seen["action_mask"].nonzero()[0]))
        steps += not is_over
    return steps


def uno_environment():
    env, steps = environments()[1], 0
    state, _ = env.reset()
    while not env.is_over():
        state, _ = env.step(random.choice(list(state["legal_actions"])))
        steps += 1
    return steps


def scaling(name, command):
    one = lambda: processes(command("1"))  # noqa: E731
    yield f"{name} -j 2 / -j 1", lambda: processes(command("2")), one
    yield f"two separate {name} -j 1 / one", lambda: processes(command("1"), command("1")), one


def rows():
    for name in GAMES:
        yield f"{name} loop / OpenSpiel's loop", partial(our_loop, name), spiel_loop
    for name in GAMES:
        yield f"{name} loop / OpenSpiel's lean loop", partial(our_loop, name), lean_spiel_loop
    yield "validate / python-chess read_game", validate, chess_read
    for name in GAMES:
        yield f"{name} simulate / our loop", partial(simulate, name), partial(our_loop, name)
    yield from scaling("simulate", long_simulation)
    yield from scaling("validate", long_validation)
    yield "copy in round 1 / in round 100", copier(1), copier(100)
    yield (
        "start-up: idle Typer command / validate of one game",
        lambda: processes([sys.executable, "-c", IDLE_TYPER, "x"]),
        lambda: processes([*COMMAND, "validate", replay_file("short")]),
    )
    yield "environment steps / RLCard Uno", our_environment, uno_environment
    yield "greedy decisions / expert's", bot("greedy"), bot("expert")
    yield "golf loop / OpenSpiel wholly in C++", partial(our_loop, "golf"), spiel_in_cpp
    yield "validate / orjson.loads alone", validate, only_orjson
    golf_loop = partial(our_loop, "golf")
    yield "views / golf loop", on_choices(lambda game, view: game.view(view.seat)), golf_loop
    yield "view.sample / golf loop", on_choices(lambda game, view: view.sample(random)), golf_loop
    yield "dumps, in actions / golf loop", dumps, golf_loop


def three_figures(number):
    return f"{float(f'{number:.3g}'):,.12g}"


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| work | first, a second | second, a second | ratio |\n|---|---|---|---|")
    for name, first, second in rows():
        if len(sys.argv) > 1 and sys.argv[1] not in name:
            continue
        first(), second()  # warm the caches
        repeats = PROCESS_REPEATS if "-j" in name else REPEATS
        pairs = [(rate(first), rate(second)) for _ in range(repeats)]
        rates = " | ".join(three_figures(median(side)) for side in zip(*pairs, strict=True))
        print(f"| {name} | {rates} | {median(a / b for a, b in pairs):.2f} |", flush=True)


if __name__ == "__main__":
    main()
