"""The delay from a tap to the other seats' screens, at 50 served tables of four.

python tests/benchmarks/serving.py [SECONDS for each case]

The server is a process of its own, on loopback. A delay runs from just before a move is sent until
another seat has read the picture that shows it, so it includes the write to the disk.
"""

import asyncio
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path
from statistics import quantiles
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parent.parent))
from support import COMMAND
from visitors import host_of, moves_offered, table_of

TABLES = 50
# Each case: the mean seconds between a table's moves, and whether others keep the workers busy.
CASES = {
    "a move a second at each table": (1, False),
    "four moves a second at each table": (0.25, False),
    "a move a second, beside thinking bots and analyses": (1, True),
}


class Seat:
    """A visitor who goes on without blocking, so that one process can be them all."""

    def __init__(self, visitor):
        visitor.leave()
        self.visitor, self.picture, self.heard = visitor, {"state_version": []}, asyncio.Event()

    async def send(self, method, what, body=b""):
        address, path = self.visitor.address, self.visitor.path
        reader, writer = await asyncio.open_connection(*address.split(":"), limit=2**24)
        cookies = "; ".join(map("=".join, self.visitor.cookies.items()))
        head = (
            f"{method} {path}/{what} HTTP/1.1\r\nHost: {address}\r\nOrigin: http://{address}\r\n"
            f"Cookie: {cookies}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        )
        writer.write(head.encode() + body)
        assert b" 200 " in await reader.readline(), await reader.read()
        return reader, writer

    async def ask(self, what, method="POST", **body):
        body = json.dumps(body | {"state_version": self.picture["state_version"]}).encode()
        reader, writer = await self.send(method, what, body * (method == "POST"))
        await reader.read()
        writer.close()

    async def listen(self):
        reader, writer = await self.send("GET", f"stream?page={id(self)}")
        heartbeats = asyncio.create_task(self.send_heartbeats())
        try:
            async for line in reader:
                if line.startswith(b"data: "):
                    self.picture, self.heard_at = json.loads(line[6:]), perf_counter()
                    self.heard.set()
        finally:
            heartbeats.cancel()
            writer.close()

    async def send_heartbeats(self):
        await asyncio.sleep(random.uniform(0, 8))
        while True:
            await self.ask("heartbeat", page_id=str(id(self)))
            await asyncio.sleep(8)

    async def sees(self, holds):
        while not (self.picture["state_version"] and holds(self.picture)):
            self.heard.clear()
            await self.heard.wait()
        return self.heard_at


async def play(seats, pause, delays):
    while True:
        await asyncio.sleep(random.uniform(0, 2 * pause))
        for seat in seats:
            await seat.sees(lambda picture: picture["phase"] == seats[0].picture["phase"])
        before = seats[0].picture
        if before["phase"] != "play":
            await seats[0].ask("deal")
            for seat in seats:
                await seat.sees(lambda picture: picture["phase"] == "play")
            continue
        mover, sent_at = seats[before["table"]["seat_to_act"]], perf_counter()
        await mover.ask("move", move=random.choice(moves_offered(mover.picture)))
        for seat in seats:
            heard_at = await seat.sees(
                lambda picture, old=before: picture["state_version"] > old["state_version"]
            )
            delays += [heard_at - sent_at] * (seat is not mover)


async def play_a_round_of_bots(host):
    await host.sees(lambda picture: picture["phase"] != "play")
    moment = host.picture["state_version"]
    await host.ask("deal")
    await host.sees(lambda picture: picture["state_version"] > moment)


async def think(host, done):
    while True:
        await play_a_round_of_bots(host)
        done["bots' rounds"] += 1


async def analyse(host, done):
    for number in cycle([1, 2]):  # in turn, as the latest answer is kept
        await host.ask(f"{number}/review", "GET")
        done["analyses"] += 1


def table_of_bots(url, game):
    host = host_of(url, game, bot_count=3, bot="expert", rules=["rounds=3"])
    host.does("set-substitute-bot", name="Ann", bot="expert")
    return Seat(host)


async def measure(url, pause, is_busy, seconds):
    options = {
        "names": ["Bob", "Cy", "Di"],
        "rules": ["rounds=9"],
        "people_make_forced_moves": True,
    }
    tables = [list(map(Seat, table_of(url, **options))) for _ in range(TABLES)]
    thinking = [table_of_bots(url, "golf") for _ in range(3 * is_busy)]
    analysed = [table_of_bots(url, "garbage") for _ in range(2 * is_busy)]
    delays, done = [], Counter()
    async with asyncio.TaskGroup() as group:
        seats = [*(seat for table in tables for seat in table), *thinking, *analysed]
        tasks = [group.create_task(seat.listen()) for seat in seats]
        for seat in seats:
            await seat.sees(bool)
        for host in analysed:
            while host.picture["state_version"][0] < 3:
                await play_a_round_of_bots(host)
        work = [play(table, pause, delays) for table in tables]
        work += [think(host, done) for host in thinking] + [analyse(h, done) for h in analysed]
        tasks += map(group.create_task, work)
        await asyncio.sleep(seconds)
        for task in tasks:
            task.cancel()
    return delays, done


def main(seconds=30):
    print(
        "| case | moves | median, ms | 95th percentile | longest | meanwhile |\n" + "|---" * 6 + "|"
    )
    for name, case in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            words = ["serve", "--port", "0", "--pace", "0", "--folder", folder, "--json"]
            with subprocess.Popen([*COMMAND, *words], stdout=subprocess.PIPE) as server:
                try:
                    url = json.loads(server.stdout.readline())["url"]
                    delays, done = asyncio.run(measure(url, *case, float(seconds)))
                finally:
                    server.terminate()
        cuts = quantiles(delays, n=100)
        figures = [f"{delay * 1000:.0f}" for delay in (cuts[49], cuts[94], max(delays))]
        meanwhile = ", ".join(f"{count} {what}" for what, count in done.items())
        print(
            "|", " | ".join([name, f"{len(delays) // 3:,}", *figures, meanwhile]), "|", flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
