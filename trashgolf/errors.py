"""The errors that the library raises. Each has a stable `code` for programs."""

from typing import Any, Literal

RefusalReason = Literal["stale", "turn", "over", "rule"]


class TrashgolfError(Exception):
    """The base of every error that the library raises on purpose."""

    code: str = "error"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message

    def to_dict(self) -> dict[str, Any]:
        """Return the error as JSON: `code`, `message` and any details that a subclass adds."""
        return {"code": self.code, "message": self.message}


class IllegalAction(TrashgolfError, ValueError):
    """The move is not allowed now. The game is unchanged.

    `reason` is `stale` (it was meant for another moment), `turn` (another seat is to act),
    `over` (the game has ended, or a recorded round has and waits for its cards) or `rule`.

    >>> try:
    ...     tg.new_game("golf").apply("flip 1", player=1)
    ... except tg.IllegalAction as refusal:
    ...     refusal.reason
    'turn'
    """

    code = "illegal"

    def __init__(self, message: str, *, reason: RefusalReason = "rule") -> None:
        super().__init__(message)
        self.reason: RefusalReason = reason

    def to_dict(self) -> dict[str, Any]:
        """Return the refusal as JSON: `code`, `message` and `reason`."""
        return {**super().to_dict(), "reason": self.reason}


class UnreadableAction(IllegalAction):
    """The text names no action at all."""

    code = "unreadable"


class InvalidRules(TrashgolfError, ValueError):
    """A game cannot be set up, because of a bad game, option, seed, name, stack or tag."""

    code = "rules"


class UnknownHouseRule(InvalidRules):
    """No house rule of that name has been loaded."""


class HouseRuleError(TrashgolfError):
    """A house rule's own code raised, or gave the wrong kind of value. The game is unchanged.

    `rule` is its name, or None if the file that defines it could not be loaded.
    """

    code = "house_rule"
    rule: str | None = None


class UnknownCard(TrashgolfError, ValueError):
    """`rank` or `suit` was asked about a real card whose rank or suit nobody named."""

    code = "card"


class InvalidArgument(TrashgolfError, ValueError):
    """An argument makes no sense, such as a seat or a bot that does not exist."""

    code = "usage"


class InvalidInput(TrashgolfError, ValueError):
    """A typed layout, score sheet or move script cannot be read. For a file, `line` says where."""

    code = "input"
    line: int | None = None


class ReplayError(TrashgolfError, ValueError):
    """A replay is faulty. `line` counts from 1, and `code` names the kind of fault."""

    def __init__(self, message: str, *, code: str = "syntax", line: int = 1) -> None:
        super().__init__(message)
        self.code = code
        self.line = line

    def __str__(self) -> str:
        return f"line {self.line}: {self.code}: {self.message}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ReplayError) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.code, self.message))

    def to_dict(self) -> dict[str, Any]:
        """Return the fault as JSON: `line`, `code` and `message`."""
        return {"line": self.line, **super().to_dict()}


class NoReplay(TrashgolfError):
    """A game made by `View.sample` was asked for its replay, which it does not have."""

    code = "no_replay"


class FileLocked(TrashgolfError):
    """Another writer is using the file."""

    code = "locked"


class MissingExtra(TrashgolfError, ImportError):
    """The feature needs an optional dependency that is not installed."""

    code = "extra"


def missing_extra_error(feature: str, extra: str) -> MissingExtra:
    return MissingExtra(
        f'{feature} needs the "{extra}" extra; in your trashgolf checkout, run: '
        f'pip install ".[{extra}]"'
    )


class ClusterError(TrashgolfError):
    """A worker or a scheduler on another machine cannot do the work."""

    code = "cluster"


def wrong_release_error(worker: str, worker_version: str, local_version: str) -> ClusterError:
    return ClusterError(
        f"the worker {worker} has trashgolf {worker_version}, but this is {local_version}; "
        "install the same release there, and restart it"
    )
