"""Time and peak memory of the streaming commands, at 10,000 games and at 100,000.

python tests/benchmarks/streaming.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

COMMAND = str(Path(sys.executable).with_name("trashgolf"))
SIZES = (10_000, 100_000)
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(*arguments):
    start = perf_counter()
    process = subprocess.Popen([COMMAND, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return perf_counter() - start, usage.ru_maxrss * MAXRSS_UNIT / 2**20


def main():
    print("| command | time ratio | peak MiB, 10,000 | peak MiB, 100,000 |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        commands = {
            "simulate": ["golf", *["-p", "random"] * 2, "--games", "{size}", "-o", "{file}"],
            "validate": ["{file}"],
            "score": ["{file}"],
            "export": ["{file}", "--table", "rounds"],
        }
        for name, words in commands.items():
            (short, low), (long, high) = (
                measure(name, *(w.format(size=n, file=f"{folder}/{n}.jsonl.gz") for w in words))
                for n in SIZES
            )
            print(f"| `{name}` | {long / short:.1f} | {low:.0f} | {high:.0f} |", flush=True)


if __name__ == "__main__":
    main()
