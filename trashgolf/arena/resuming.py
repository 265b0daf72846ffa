"""Resuming a run. Statistics are recomputed from its replays, so the two always agree.

A killed run leaves a draft, the temporary file it was writing.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from copy import deepcopy
from io import BytesIO
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Generic

from trashgolf._util.files import PathLike, drafts_of, is_named_gzip, is_pipe_or_device
from trashgolf._util.streams import TruncatedStream, read_line_blocks
from trashgolf._util.wording import join_words, pluralize, printable, quote
from trashgolf.arena.accumulator import Accumulator, Result
from trashgolf.arena.archive import ResumeState
from trashgolf.arena.deals import GameResult, Plan, PlayedDeal, Seating, seatings_and_headers
from trashgolf.arena.fingerprints import FingerprintTracker
from trashgolf.arena.results import BotFailure
from trashgolf.arena.run_info import RunInfoWriter, read_run_info
from trashgolf.core.events import Forfeit
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame
from trashgolf.replay.canonical import commit_of
from trashgolf.replay.header import Header, seed_text
from trashgolf.replay.reader import read_games

PlayDeals = Callable[[Sequence[int]], Generator[PlayedDeal, None, None]]
Progress = Callable[[int, int], object] | None

_REPLAY_FILE_STARTS = (b'{"type":"header"', b"\x1f")  # plain text, or a truncated gzip
# A bot that plays by chance is refused if the saved deals differ more than each of these trials
# does. If the bot is unchanged, that happens at most 1 time in 10.
_CHANCE_TRIAL_COUNT = 9


class _RunMismatch(InvalidArgument):
    """The file is from a run with another seed, other rules or other entrants."""


def resume_path(destination: PathLike | IO[bytes] | None) -> PathLike:
    if not isinstance(destination, str | os.PathLike) or is_pipe_or_device(destination):
        raise InvalidArgument("a run is resumed from its replays, so give its output file by name")
    return destination


def seed_of_run(
    seed: str | int | None, destination: PathLike | IO[bytes] | None, resume: bool
) -> str:
    """The run's seed. A run that is resumed with no seed keeps the one that it had."""
    if seed is None and resume:
        for games in _first_games(resume_path(destination), limit=1):
            return games[0].seed.removesuffix("/0")  # deal N has the seed "SEED/N"
    return seed_text(seed)


def with_stored_names(
    plan: Plan, requested_names: Sequence[str | None], replay_path: PathLike
) -> Plan:
    """Give each entrant with no requested name the name that it has in the saved run."""
    expected_headers = list(seatings_and_headers(plan, 0))
    for games in _first_games(replay_path, len(expected_headers)):
        pairs = list(zip(expected_headers, games, strict=False))
        if all(
            (game.seed, game.agents) == (header.seed, header.agents) for (_, header), game in pairs
        ):
            stored_names = {
                entrant: name
                for (seating, _), game in pairs
                for entrant, name in zip(seating, game.players, strict=True)
            }
            names = [
                name or stored_names.get(i, plan.entrant_names[i])
                for i, name in enumerate(requested_names)
            ]
            if len(set(names)) == len(names):
                return plan._replace(entrant_names=tuple(names))
    return plan


def find_earlier_run(
    replay_path: PathLike,
    plan: Plan,
    empty_stats: Accumulator[Result],
    tracker: FingerprintTracker,
    play_deals: PlayDeals,
    progress: Progress,
) -> "EarlierRun[Result] | None":
    """Read the complete deals in `replay_path`, or in a draft of it that has more.

    A draft from a different run is left alone. It is an error only if no other file has any deals.
    """
    matching_runs, mismatches = [], []
    for path in _file_and_drafts(replay_path):
        is_draft = path != Path(replay_path)
        earlier_run = EarlierRun(path, is_draft, plan, deepcopy(empty_stats))
        try:
            earlier_run.load_deals(progress)
            earlier_run.check_entrants(tracker, play_deals)
            matching_runs.append(earlier_run)
        except _RunMismatch as mismatch:
            if not is_draft:
                raise
            mismatches.append(mismatch)
    if mismatches and not any(earlier_run.stats.deal_count for earlier_run in matching_runs):
        raise mismatches[0]
    if not matching_runs:
        return None
    longest_run = max(matching_runs, key=lambda earlier_run: earlier_run.stats.deal_count)
    longest_run.replaced_files = [earlier_run.path for earlier_run in matching_runs]
    return longest_run


class EarlierRun(Generic[Result]):
    """The part of a run that is saved in one file. Resuming deletes the `replaced_files`."""

    def __init__(
        self, path: Path, is_draft: bool, plan: Plan, empty_stats: Accumulator[Result]
    ) -> None:
        self.path, self.is_draft, self.stats = path, is_draft, empty_stats
        self.replaced_files: list[Path] = []
        self._plan = plan
        self._complete_line_count = 0
        self._spot_check_deals: dict[int, PlayedDeal] = {}  # deals 0, 1, 2, 4, 8 and so on

    def resume_state(self, info_writer: RunInfoWriter) -> ResumeState:
        info_lines = b""
        if first_deal := self._spot_check_deals.get(0):
            info_lines = info_writer.new_lines(first_deal.replays, self.stats.failures)
        return ResumeState(self._complete_deal_bytes(), self.replaced_files, info_lines)

    def load_deals(self, progress: Progress) -> None:
        plan = self._plan
        try:
            for seated_games in self._complete_deals():
                deal_number = self.stats.deal_count
                results = [_game_result(seating, saved.game) for seating, saved in seated_games]
                if deal_number.bit_count() <= 1:  # 0 or a power of two
                    replays = b"".join(saved.game.dumps() for _, saved in seated_games)
                    self._spot_check_deals[deal_number] = PlayedDeal(results, replays)
                self.stats.add_deal(results)
                _, last_game = seated_games[-1]
                self._complete_line_count = last_game.lines[-1]
                if progress:
                    progress(self.stats.game_count, plan.deal_count * plan.games_per_deal)
        except (ReplayError, _RunMismatch) as error:
            # A process killed during a write can leave corrupt data at the end of a gzip draft.
            # A different run would have been detected in the first two deals.
            is_gzip_draft = self.is_draft and is_named_gzip(self.path.with_suffix("").stem)
            if not is_gzip_draft or (isinstance(error, _RunMismatch) and self.stats.deal_count < 2):
                raise

    def check_entrants(self, tracker: FingerprintTracker, play_deals: PlayDeals) -> None:
        """Refuse bots that differ from the earlier run's, and restore its failures' details."""
        if not self._spot_check_deals:
            return
        info = read_run_info(self.path, self._spot_check_deals[0].replays)
        if info is None or len(info.fingerprints) != len(self._plan.bots):
            new_deals = _play_again(play_deals, self._spot_check_deals)
            if differing_numbers := _differing_deal_numbers(new_deals, self._spot_check_deals):
                raise self._mismatch_error(
                    f"{self._describe_differing_deal(differing_numbers[0])}, so an entrant is "
                    "another bot, or has been changed, or plays by chance, and no .run-info file "
                    "says which"
                )
            return
        if change := next(
            tracker.change_messages(self._plan.entrant_names, info.fingerprints), None
        ):
            raise self._mismatch_error(change)
        self._check_deals_repeat(play_deals)
        tracker.add_module_digests([fingerprint.files for fingerprint in info.fingerprints])
        self.stats.failures = self._merged_failures(info.failures)

    def _check_deals_repeat(self, play_deals: PlayDeals) -> None:
        """Play some deals again, because fingerprints omit the data files that a bot opens."""
        deal_numbers = [
            n for n, deal in self._spot_check_deals.items() if not _has_forfeit(deal.game_results)
        ]
        new_deals = _play_again(play_deals, deal_numbers)
        if not (differing_numbers := _differing_deal_numbers(new_deals, self._spot_check_deals)):
            return
        all_have_forfeits = all(_has_forfeit(deal.game_results) for deal in new_deals.values())
        is_bot_broken = all_have_forfeits and len(new_deals) > 1
        if not is_bot_broken and _differs_by_chance(play_deals, new_deals, len(differing_numbers)):
            return
        cause = (
            "and a bot fails in every deal played again"
            if all_have_forfeits
            else "so an entrant's data has changed, or its moves depend on earlier games or chance"
        )
        raise self._mismatch_error(
            f"{self._describe_differing_deal(differing_numbers[0])}, {cause}",
            advice="give the entrants the data that they had",
        )

    def _describe_differing_deal(self, deal_number: int) -> str:
        return f"the deal {quote(f'{self._plan.seed}/{deal_number}')} now goes another way"

    def _merged_failures(self, stored_failures: Iterable[BotFailure]) -> list[BotFailure]:
        """Failures in the replays, and any that came after a game's end, in playing order."""
        failures = {
            (failure.seed, failure.seating): failure
            for failure in [*self.stats.failures, *stored_failures]
        }
        in_order = sorted(failures.values(), key=_deal_number_of)
        return [failure for failure in in_order if _deal_number_of(failure) < self.stats.deal_count]

    def _complete_deal_bytes(self) -> Iterator[bytes]:
        """The bytes of the complete deals. Nothing after them is read, as it may be damaged."""
        lines_left, blocks = self._complete_line_count, read_line_blocks(self.path)
        while lines_left:
            lines = list(islice(BytesIO(next(blocks)), lines_left))
            lines_left -= len(lines)
            yield b"".join(lines)

    def _complete_deals(self) -> Iterator[list[tuple[Seating, SavedGame]]]:
        saved_games = _games_in(self.path)
        for deal_number in count():
            seated_games = []
            for (seating, header), saved in zip(
                seatings_and_headers(self._plan, deal_number), saved_games, strict=False
            ):
                if saved.game.commit != commit_of(header):  # each is a digest of a header
                    cause = _describe_difference(saved.game, header)
                    raise self._mismatch_error(f"its game at line {saved.report.line} {cause}")
                if saved.report.status == "valid":
                    self._check_within_plan(deal_number)
                    seated_games.append((seating, saved))
                elif next_game := next(saved_games, None):
                    message = "a game starts here, though the one before it is unfinished"
                    raise ReplayError(message, code="mismatch", line=next_game.report.line)
            if len(seated_games) < self._plan.games_per_deal:
                return
            yield seated_games

    def _check_within_plan(self, deal_number: int) -> None:
        """Refuse a file that has more deals than this run would play."""
        if deal_number >= self._plan.deal_count or self.stats.is_decided:
            advice = "the same test as before" if self.stats.is_decided else "more games"
            raise InvalidArgument(
                f"cannot resume {printable(str(self.path))}: this run ends after "
                f"{pluralize(self.stats.game_count, 'game')}, and the file has more, which would "
                f"be lost; ask for {advice}"
            )

    def _mismatch_error(
        self, cause: str, advice: str = "give the seed, rules and entrants of that run"
    ) -> _RunMismatch:
        return _RunMismatch(
            f"cannot resume {printable(str(self.path))}: {cause}; {advice}, or name another file"
        )


def _file_and_drafts(replay_path: PathLike) -> list[Path]:
    return (
        [Path(replay_path), *drafts_of(replay_path)]
        if os.path.exists(replay_path)
        else drafts_of(replay_path)
    )


def _first_games(replay_path: PathLike, limit: int) -> Iterator[list[Game]]:
    """The first `limit` games of each of the run's files, skipping files with none."""
    for path in _file_and_drafts(replay_path):
        with suppress(ReplayError):  # it is reported when the whole file is read
            if games := [saved.game for saved in islice(_games_in(path), limit)]:
                yield games


def _games_in(path: Path) -> Iterator[SavedGame]:
    blocks = _blocks_of_whole_lines(path)
    if first_block := next(blocks, None):
        yield from map(SavedGame, read_games(chain([first_block], blocks)))


def _blocks_of_whole_lines(path: Path) -> Iterator[bytes]:
    """A partial line is dropped, unless it shows that the file is not a replay file."""
    with suppress(TruncatedStream):
        for index, block in enumerate(read_line_blocks(path)):
            starts_like_replay = any(
                start.startswith(block[: len(start)]) for start in _REPLAY_FILE_STARTS
            )
            if block.endswith(b"\n") or (index == 0 and not starts_like_replay):
                yield block


def _describe_difference(game: Game, expected: Header) -> str:
    """How a saved game's header differs from the expected one, for an error message."""
    if game.game != expected.game_name:
        return f"is {game.game}, not {expected.game_name}"
    if game.seed.rpartition("/")[0] != expected.seed.rpartition("/")[0]:
        return f"has the seed {quote(game.seed)}, not {quote(expected.seed)}"
    if game.seed != expected.seed:
        return "shows that it had other entrants, or the other choice of fresh or duplicate deals"
    if (game.players, game.agents) != (expected.players, expected.agents):
        saved_seats = _describe_seats(game.players, game.agents)
        expected_seats = _describe_seats(expected.players, expected.agents)
        return f"has the entrants {saved_seats}, not {expected_seats}"
    saved_rules, expected_rules = game.rules.to_dict(), expected.rules.to_dict()
    options = [
        name
        for name in saved_rules | expected_rules
        if saved_rules.get(name) != expected_rules.get(name)
    ]
    return f"has other rules ({join_words(options)})" if options else "has tags or a stack"


def _describe_seats(names: Sequence[str], agents: Sequence[str]) -> str:
    pairs = zip(names, agents or names, strict=True)
    return printable(
        join_words(
            name if agent in {name, "py", "exec"} else f"{name}={agent}" for name, agent in pairs
        )
    )


def _game_result(seating: Seating, game: Game) -> GameResult:
    forfeit = failure = None
    if isinstance(event := game.events[-2], Forfeit):  # the event before the game's end
        forfeit = event.player, event.reason
        message = f"{game.players[event.player]} forfeited before the run was resumed"
        failure = BotFailure(
            printable(f"{message} ({event.reason})"), game.seed, seating, "", game.players
        )
    return GameResult(seating, game.scores, game.winners, game.action_count, forfeit, failure)


def _has_forfeit(results: Iterable[GameResult]) -> bool:
    return any(result.forfeit for result in results)


def _deal_number_of(failure: BotFailure) -> int:
    return int(failure.seed.rpartition("/")[2])


def _play_again(play_deals: PlayDeals, numbers: Iterable[int]) -> dict[int, PlayedDeal]:
    deal_numbers = list(numbers)
    with closing(play_deals(deal_numbers)) as deals:
        return dict(zip(deal_numbers, deals, strict=True))


def _differing_deal_numbers(
    deals: Mapping[int, PlayedDeal], others: Mapping[int, PlayedDeal]
) -> list[int]:
    return [number for number, deal in deals.items() if deal.replays != others[number].replays]


def _differs_by_chance(
    play_deals: PlayDeals, deals: Mapping[int, PlayedDeal], differing_count: int
) -> bool:
    """Whether playing these deals again can make that many differ, with no change to the bots."""
    later_plays = (_play_again(play_deals, deals) for _ in range(_CHANCE_TRIAL_COUNT))
    return any(
        len(_differing_deal_numbers(later, deals)) >= differing_count for later in later_plays
    )
