"""`Game.events`: a tuple to its users, which makes each event only when it is asked for."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from trashgolf.core.events import Event, event_of
from trashgolf.engine.log import Log


class History(Sequence[Event]):
    __slots__ = ("_log",)

    def __init__(self, log: Log) -> None:
        self._log = log

    def __len__(self) -> int:
        return self._log.length

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Event, ...]: ...
    def __getitem__(self, index: int | slice) -> Event | tuple[Event, ...]:
        places = range(self._log.length)[index]
        if isinstance(places, int):
            return event_of(self._log.between(places, places + 1)[0])
        if places.step != 1:
            return tuple(self[place] for place in places)
        return tuple(map(event_of, self._log.between(places.start, places.stop)))

    def __iter__(self) -> Iterator[Event]:
        return map(event_of, self._log.since())

    # Programs have always had a tuple here, so it compares, adds, prints and pickles as one.

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return tuple

    def __eq__(self, other: object) -> bool:
        return self[:] == other

    def __hash__(self) -> int:
        return hash(self[:])

    def __add__(self, other: Any) -> Any:
        return self[:] + other

    def __radd__(self, other: Any) -> Any:
        return other + self[:]

    def __repr__(self) -> str:
        return repr(self[:])

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return tuple, (self[:],)


def follows(later: Any, earlier: Any) -> bool:
    """Whether a game's later events only add to its earlier ones, with nothing taken back."""
    return bool(later._log.follows(earlier._log))
