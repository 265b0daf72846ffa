"""The compiled engine's speed, where its time goes, and its memory. Run it on an idle machine.

pip install --group benchmarks ".[batch]"
python tests/benchmarks/batch_speed.py
"""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from multiprocessing import get_context
from random import choice
from statistics import median
from time import perf_counter

import numpy as np
import psutil
from speed import GAMES, NINE_ROUNDS, REPEATS, rate, spiel_in_cpp, three_figures

from trashgolf import rl

SIZE, THREADS_SIZE = 1024, 16384
SPAWN = get_context("spawn")


def stepper(name, size=SIZE, observes=False, steps=20):
    batch, rng = rl.batch(name, size, 4, NINE_ROUNDS), np.random.default_rng()

    def work():
        for _ in range(steps):
            if observes:
                batch.observe()
            batch.step(batch.random_actions(rng))
        return steps * size

    for _ in range(2000 // steps):  # until the games are at all stages
        work()
    return work


@cache
def environment(name):
    return rl.env(name, 4, NINE_ROUNDS, play_forced=False)


def environment_steps(name):
    env, steps = environment(name), 0
    env.reset()
    for _ in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        env.step(None if is_over else choice(seen["action_mask"].nonzero()[0]))
        steps += not is_over
    return steps


@cache
def long_stepper(size, _copy):
    return stepper("golf", size, steps=2**21 // size)


def long_steps(size, copy=0):
    return long_stepper(size, copy)()


def rows(threads, processes):
    for name in GAMES:
        yield f"{name} / OpenSpiel wholly in C++", stepper(name), spiel_in_cpp
    for name in GAMES:
        with_observations = stepper(name, observes=True)
        yield f"{name}, observed / rl.env", with_observations, lambda n=name: environment_steps(n)
    for size in (SIZE, THREADS_SIZE):
        # Processes share nothing, so they show the most that the machine's two cores give.
        for kind, pools in (("threads", threads), ("processes", processes)):
            both = partial(in_each, pools, size)
            yield f"two {kind} / one, {size:,} games each", both, partial(long_steps, size)


def in_each(pools, size):
    started = [pool.submit(long_steps, size, copy) for copy, pool in enumerate(pools)]
    return sum(each.result() for each in started)


def where_the_time_goes(name):
    batch, rng = rl.batch(name, SIZE, 4, NINE_ROUNDS), np.random.default_rng()
    spent = np.zeros(3)
    for _ in range(5000):
        start = perf_counter()
        actions = batch.random_actions(rng)
        picked = perf_counter()
        batch.step(actions)
        stepped = perf_counter()
        batch.observe()
        spent += np.diff([start, picked, stepped, perf_counter()])
    return "pick {:.0f}, step {:.0f}, observe {:.0f} ns".format(*spent / 5000 / SIZE * 1e9)


def main():
    print("| work | first, a second | second, a second | ratio |\n|---|---|---|---|")
    with ExitStack() as stack:
        threads, processes = (
            [stack.enter_context(pool(1)) for _ in range(2)]
            for pool in (ThreadPoolExecutor, partial(ProcessPoolExecutor, mp_context=SPAWN))
        )
        for name, first, second in rows(threads, processes):
            first(), second()
            pairs = [(rate(first), rate(second)) for _ in range(REPEATS)]
            rates = " | ".join(three_figures(median(side)) for side in zip(*pairs, strict=True))
            print(f"| {name} | {rates} | {median(a / b for a, b in pairs):.2f} |", flush=True)
    for name in GAMES:
        print(f"A decision in {name}: {where_the_time_goes(name)}")
    work, done = stepper("golf", observes=True), 0
    for decisions in (10**7, 10**8):
        while done < decisions:
            done += work()
        print(f"After {decisions:,}: {psutil.Process().memory_info().rss / 2**20:.0f} MiB")


if __name__ == "__main__":
    main()
