"""`Game.events`: a read-only sequence, which makes each event only when it is asked for."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from trashgolf.core.events import AnyEvent, event_of
from trashgolf.engine.log import Log


class History(Sequence[AnyEvent]):
    """A game's events, read from the engine's log of entries."""

    __slots__ = ("_log",)

    def __init__(self, log: Log) -> None:
        self._log = log

    def __len__(self) -> int:
        return self._log.length

    @overload
    def __getitem__(self, index: int) -> AnyEvent: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[AnyEvent, ...]: ...
    def __getitem__(self, index: int | slice) -> AnyEvent | tuple[AnyEvent, ...]:
        # Indexing a range resolves negative indexes, and checks the bounds.
        index_or_range = range(self._log.length)[index]
        if isinstance(index_or_range, int):
            return event_of(self._log.between(index_or_range, index_or_range + 1)[0])
        if index_or_range.step != 1:
            return tuple(self[i] for i in index_or_range)
        return tuple(map(event_of, self._log.between(index_or_range.start, index_or_range.stop)))

    def __iter__(self) -> Iterator[AnyEvent]:
        return map(event_of, self._log.since())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, History | tuple) and self[:] == other[:]

    def __repr__(self) -> str:
        return f"<{len(self)} events>"


def is_continuation(later: Any, earlier: Any) -> bool:
    """Whether the `later` history extends the `earlier` one, with no move taken back."""
    return bool(later._log.extends(earlier._log))
