"""Turning `--preset`, `--rules-file`, `--rule` and `--house` into layers of rules."""

import sys
from typing import Any, NamedTuple

import trashgolf as tg
from trashgolf._util import Source
from trashgolf_cli.failures import EXIT_BAD_USAGE, errors_located_in
from trashgolf_cli.paths import check_stdin_used_once, input_source

Layer = str | dict[str, Any] | None  # a preset's name, or some options

# This is far above a rule file's limit, so that a file that is too large is still refused.
_MAX_STDIN_BYTES = 1024 * 1024


class RuleFlags(NamedTuple):
    """The flags that set rules. Each gives a layer of rules, which overrides those before it."""

    preset: str | None
    files: list[str] | None
    rules: list[str] | None
    house: list[str] | None

    @property
    def are_given(self) -> bool:
        return any(flag is not None for flag in self)

    def layers(self, game: str) -> list[Layer]:
        return self._layers_from(game, self._rule_file_sources())

    def layers_for_any_game(self) -> list[Layer]:
        """The layers for the first game that accepts these flags, or else Golf's error."""
        sources, errors = self._rule_file_sources(), []
        for game in tg.GAMES:
            try:
                return self._layers_from(game, sources)
            except tg.TrashgolfError as error:
                errors.append(error)
        raise errors[0]

    def _rule_file_sources(self) -> list[Source]:
        """The rule files. Standard input is read now, as it can be read only once."""
        check_stdin_used_once(self.files or ())
        sources = map(input_source, self.files or ())
        return [
            source if isinstance(source, str) else sys.stdin.buffer.read(_MAX_STDIN_BYTES)
            for source in sources
        ]

    def _layers_from(self, game: str, sources: list[Source]) -> list[Layer]:
        layers: list[Layer] = [self.preset]
        for path, source in zip(self.files or (), sources, strict=True):
            with errors_located_in(path, EXIT_BAD_USAGE):
                layers.append(tg.read_rule_file(game, source))
        layers += [tg.read_rule(game, text) for text in self.rules or ()]
        if self.house:  # a later layer replaces the house rules, but --house adds to them
            house_lists = [
                layer["house"] for layer in layers if isinstance(layer, dict) and "house" in layer
            ]
            layers.append({"house": [*(house_lists[-1] if house_lists else ()), *self.house]})
        return layers
