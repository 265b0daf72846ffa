"""What each version of the replay format adds. A game is written in the lowest that can hold it."""

from typing import NamedTuple


class Additions(NamedTuple):
    """What one format version adds: header fields, options, and new values of older options.

    A new option's default must be what the earlier versions do.
    """

    fields: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()  # (option, value) pairs


ADDED_IN = {
    2: Additions(
        fields=("restack",),
        options=(
            *("peeks", "place_face_down", "knock", "late_reveal", "matches", "match_points"),
            *("sets", "block", "out_doubles", "out_points", "take_any", "win_at"),
        ),
        values=(("flip_after_discard", "unless_last"),),
    ),
    3: Additions(fields=("recorded",), options=("house",)),
}
LATEST_VERSION = max(ADDED_IN)

VERSION_OF_FIELD = {name: version for version, added in ADDED_IN.items() for name in added.fields}
_VERSION_OF_OPTION = {
    name: version for version, added in ADDED_IN.items() for name in added.options
}
_VERSION_OF_VALUE = {pair: version for version, added in ADDED_IN.items() for pair in added.values}


def version_for_option(name: str, value: object = None) -> int:
    """Return the lowest version whose header can hold this option, with this value."""
    version = _VERSION_OF_OPTION.get(name, 1)
    return _VERSION_OF_VALUE.get((name, value), version) if isinstance(value, str) else version
