"""Going on with a run. Its replays are the only record, so the figures cannot drift from them."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from copy import deepcopy
from io import BytesIO
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Generic

from trashgolf._util.archive import Start
from trashgolf._util.files import PathLike, drafts_of, is_device, is_named_gzip
from trashgolf._util.streams import CutOff, read_blocks
from trashgolf._util.wording import counted, listed, printable, quote
from trashgolf.arena.count import FAILURES_KEPT, Count, Result
from trashgolf.arena.deals import Deal, GameResult, Plan, Seating, headers_of
from trashgolf.arena.results import BotFailure
from trashgolf.core.events import Forfeit
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame
from trashgolf.replay.canonical import commit_of
from trashgolf.replay.header import Header, seed_text
from trashgolf.replay.reader import read_games

Play = Callable[[Sequence[int]], Generator[Deal, None, None]]
Progress = Callable[[int, int], object] | None

_FILE_STARTS = (b'{"type":"header"', b"\x1f")  # as text, and a gzip too short to be known as one


class _OtherRun(InvalidArgument):
    pass


def resumable(out: PathLike | IO[bytes] | None) -> PathLike:
    if not isinstance(out, str | os.PathLike) or is_device(out):
        raise InvalidArgument("a run is resumed from its replays, so give its output file by name")
    return out


def seed_for(seed: str | int | None, out: PathLike | IO[bytes] | None, resume: bool) -> str:
    """A run that is resumed with no seed keeps the one that it had."""
    if seed is None and resume:
        for path in _files_of(resumable(out)):
            with suppress(ReplayError):  # it is told when the file is read in earnest
                for saved in _games_in(path):
                    return saved.game.seed.removesuffix("/0")
    return seed_text(seed)


def earlier_run(
    out: PathLike, plan: Plan, empty: Count[Result], play: Play, progress: Progress
) -> tuple[Count[Result], Start | None]:
    """The count of the whole deals in `out`, or in a draft of it that got further, and their bytes.

    Another run's draft is left alone, and is a reason to refuse only if there is nothing else.
    """
    found, refusals = [], []
    for path in _files_of(out):
        earlier = _Earlier(path, path != Path(out), plan, deepcopy(empty))
        try:
            earlier.read(progress)
            earlier.play_samples(play)
            found.append(earlier)
        except _OtherRun as refusal:
            if not earlier.is_draft:
                raise
            refusals.append(refusal)
    if refusals and not any(earlier.count.deals for earlier in found):
        raise refusals[0]
    if not found:
        return empty, None
    best = max(found, key=lambda earlier: earlier.count.deals)
    return best.count, Start(best.replays(), [earlier.path for earlier in found])


class _Earlier(Generic[Result]):
    """What one file has of a run."""

    def __init__(self, path: Path, is_draft: bool, plan: Plan, empty: Count[Result]) -> None:
        self.path, self.is_draft, self.count = path, is_draft, empty
        self._plan = plan
        self._lines = 0
        self._samples: dict[int, Deal] = {}

    def read(self, progress: Progress) -> None:
        plan = self._plan
        try:
            for deal in self._whole_deals():
                number = self.count.deals
                results = [_result_of(seating, saved.game) for seating, saved in deal]
                has_news = len(self.count.failures) < FAILURES_KEPT and _has_forfeit(results)
                if has_news or number.bit_count() <= 1:
                    replays = b"".join(saved.game.dumps() for _, saved in deal)
                    self._samples[number] = Deal(results, replays)
                self.count.add_deal(results)
                self._lines = deal[-1][1].lines[-1]
                if progress:
                    progress(self.count.games, plan.deals * plan.games_per_deal)
        except (ReplayError, _OtherRun) as error:
            # A kill within a write can leave a gzip draft with any rubbish at its end. Another
            # run would have shown in the first two deals.
            is_gzip_draft = self.is_draft and is_named_gzip(self.path.with_suffix("").stem)
            if not is_gzip_draft or (isinstance(error, _OtherRun) and self.count.deals < 2):
                raise

    def play_samples(self, play: Play) -> None:
        """Play a few deals again, as a replay holds neither a bot's file nor its traceback."""
        if not self._samples:
            return
        numbers = list(self._samples)
        again = _all_of(play, numbers)
        others = [
            number
            for (number, kept), deal in zip(self._samples.items(), again, strict=True)
            if deal.replays != kept.replays
        ]
        # A failure may be a mishap, but several that all go another way show a mended bot.
        faults = {number for number, kept in self._samples.items() if _has_fault(kept.games)}
        is_mended = len(faults) > 2 and faults <= {*others}
        changed = [n for n in others if is_mended or not _has_forfeit(self._samples[n].games)]
        # Bots that do not even repeat themselves cannot be held to the file.
        if changed and _replays(again) == _replays(_all_of(play, numbers)):
            raise self._refusal(
                f"the deal {quote(f'{self._plan.seed}/{changed[0]}')} now goes another way, "
                "so an entrant is another bot, or has been changed"
            )
        truest = (
            deal if deal.replays == kept.replays else kept
            for kept, deal in zip(self._samples.values(), again, strict=True)
        )
        failures = [game.failure for deal in truest for game in deal.games if game.failure]
        self.count.failures = failures[:FAILURES_KEPT]

    def replays(self) -> Iterator[bytes]:
        """The bytes of the whole deals. Nothing after them is read, as it may be damaged."""
        left, blocks = self._lines, read_blocks(self.path)
        while left:
            lines = list(islice(BytesIO(next(blocks)), left))
            left -= len(lines)
            yield b"".join(lines)

    def _whole_deals(self) -> Iterator[list[tuple[Seating, SavedGame]]]:
        games = _games_in(self.path)
        for number in count():
            deal = []
            for (seating, header), saved in zip(
                headers_of(self._plan, number), games, strict=False
            ):
                if saved.game.commit != commit_of(header):
                    cause = _difference(saved.game, header)
                    raise self._refusal(f"its game at line {saved.report.line} {cause}")
                if saved.report:
                    self._check_wanted(number)
                    deal.append((seating, saved))
                elif later := next(games, None):
                    message = "a game starts here, though the one before it is unfinished"
                    raise ReplayError(message, code="mismatch", line=later.report.line)
            if len(deal) < self._plan.games_per_deal:
                return
            yield deal

    def _check_wanted(self, deal: int) -> None:
        if deal >= self._plan.deals or self.count.is_decided:
            cure = "the same test as before" if self.count.is_decided else "more games"
            raise InvalidArgument(
                f"cannot resume {printable(str(self.path))}: this run ends after "
                f"{counted(self.count.games, 'game')}, and the file has more, which would be "
                f"lost; ask for {cure}"
            )

    def _refusal(self, cause: str) -> _OtherRun:
        return _OtherRun(
            f"cannot resume {printable(str(self.path))}: {cause}; "
            "give the seed, rules and entrants of that run, or name another file"
        )


def _files_of(out: PathLike) -> list[Path]:
    return [Path(out)] * os.path.exists(out) + drafts_of(out)


def _games_in(path: Path) -> Iterator[SavedGame]:
    blocks = _whole_lines(path)
    if first := next(blocks, None):
        yield from map(SavedGame, read_games(chain([first], blocks)))


def _whole_lines(path: Path) -> Iterator[bytes]:
    """Without a torn last line, unless that is all there is and no replay starts so."""
    with suppress(CutOff):
        for index, block in enumerate(read_blocks(path)):
            is_ours = any(start.startswith(block[: len(start)]) for start in _FILE_STARTS)
            if block.endswith(b"\n") or not (index or is_ours):
                yield block


def _difference(game: Game, wanted: Header) -> str:
    if game.game != wanted.game:
        return f"is {game.game}, not {wanted.game}"
    if game.seed.rpartition("/")[0] != wanted.seed.rpartition("/")[0]:
        return f"has the seed {quote(game.seed)}, not {quote(wanted.seed)}"
    if game.seed != wanted.seed:
        return "shows that it had other entrants, or the other choice of fresh or duplicate deals"
    if (game.players, game.agents) != (wanted.players, wanted.agents):
        theirs, ours = _seats(game.players, game.agents), _seats(wanted.players, wanted.agents)
        return f"has the entrants {theirs}, not {ours}"
    before, now = game.rules.to_dict(), wanted.rules.to_dict()
    options = [name for name in before | now if before.get(name) != now.get(name)]
    return f"has other rules ({listed(options)})" if options else "has tags or a stack"


def _seats(names: Sequence[str], agents: Sequence[str]) -> str:
    pairs = zip(names, agents or names, strict=True)
    return printable(
        listed(
            name if agent in {name, "py", "exec"} else f"{name}={agent}" for name, agent in pairs
        )
    )


def _result_of(seating: Seating, game: Game) -> GameResult:
    forfeit = failure = None
    if isinstance(event := game.events[-2], Forfeit):
        forfeit = event.player, event.reason
        message = f"{game.players[event.player]} forfeited before the run was resumed"
        failure = BotFailure(
            printable(f"{message} ({event.reason})"), game.seed, seating, "", game.players
        )
    return GameResult(seating, game.scores, game.winners, game.action_count, forfeit, failure)


def _has_forfeit(games: Iterable[GameResult]) -> bool:
    return any(game.forfeit for game in games)


def _has_fault(games: Iterable[GameResult]) -> bool:
    return any(game.forfeit and game.forfeit[1] != "timeout" for game in games)


def _all_of(play: Play, numbers: Sequence[int]) -> list[Deal]:
    with closing(play(numbers)) as deals:
        return list(deals)


def _replays(deals: Iterable[Deal]) -> list[bytes]:
    return [deal.replays for deal in deals]
