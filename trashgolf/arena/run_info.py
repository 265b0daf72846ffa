"""The `.run-info` file beside a run's replays: the entrants' fingerprints and their failures.

It is append-only JSON Lines. The first line has a digest of the run's first deal. Each other line
has one `failure`, or the `entrants` again because one has used a new module.
"""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from json import dumps, loads
from pathlib import Path
from typing import NamedTuple

import cattrs
from attrs import asdict

from trashgolf.arena.archive import run_info_path
from trashgolf.arena.fingerprints import Fingerprint, FingerprintTracker
from trashgolf.arena.results import BotFailure


class RunInfo(NamedTuple):
    fingerprints: list[Fingerprint]
    failures: list[BotFailure]


class RunInfoWriter:
    """The source of a run info file's lines. Its caller writes them to the file."""

    def __init__(self, tracker: FingerprintTracker) -> None:
        self._tracker = tracker
        tracker.current_fingerprints()  # read the bots' files before the first game
        self._written_fingerprints: list[Fingerprint] | None = None
        self._written_failure_count = 0

    def new_lines(self, first_deal_replays: bytes, failures: Sequence[BotFailure]) -> bytes:
        """Return the unwritten lines. Only the first call uses `first_deal_replays`."""
        records = [_header_record(first_deal_replays)] if self._written_fingerprints is None else []
        if (fingerprints := self._tracker.current_fingerprints()) != self._written_fingerprints:
            records.append({"entrants": list(map(asdict, fingerprints))})
        records += (
            {"failure": failure.to_dict()} for failure in failures[self._written_failure_count :]
        )
        self._written_fingerprints, self._written_failure_count = fingerprints, len(failures)
        # orjson would refuse the broken Unicode that a path or a traceback may hold.
        return "".join(dumps(record, sort_keys=True) + "\n" for record in records).encode()


def read_run_info(replay_path: Path, first_deal_replays: bytes) -> RunInfo | None:
    """Read the run info. Return None if it is missing, is damaged or belongs to another run."""
    with suppress(
        FileNotFoundError, ValueError, LookupError, TypeError, cattrs.BaseValidationError
    ):
        header, *records = map(loads, run_info_path(replay_path).read_bytes().split(b"\n")[:-1])
        if header == _header_record(first_deal_replays):
            fingerprints = [record["entrants"] for record in records if "entrants" in record][-1]
            failures = [record["failure"] for record in records if "failure" in record]
            return RunInfo(
                cattrs.structure(fingerprints, list[Fingerprint]),
                cattrs.structure(failures, list[BotFailure]),
            )
    return None


def _header_record(first_deal_replays: bytes) -> dict[str, object]:
    digest = sha256(first_deal_replays).hexdigest()
    return {"format": "trashgolf run", "version": 1, "first_deal": digest}
