"""Turning `--preset`, `--rules-file`, `--rule` and `--house` into layers of rules."""

import sys
from typing import Any, NamedTuple

import trashgolf as tg
from trashgolf._util import Source
from trashgolf_cli.failures import EXIT_BAD_USAGE, errors_located_in
from trashgolf_cli.paths import check_stdin_used_once, input_source

Layer = str | dict[str, Any] | None  # a preset's name, or some options

# Reading stops here. That is far above a rule file's limit, so input that is cut is still refused.
_MAX_STDIN_BYTES = 1024 * 1024


class RuleFlags(NamedTuple):
    """The flags that set rules. Each gives a layer of rules, which overrides those before it."""

    preset: str | None
    rule_file_paths: list[str] | None
    rule_texts: list[str] | None
    house_rule_texts: list[str] | None

    @property
    def are_given(self) -> bool:
        return any(flag is not None for flag in self)

    def layers(self, game_name: str) -> list[Layer]:
        return self._layers_from(game_name, self._rule_file_sources())

    def layers_for_any_game(self) -> list[Layer]:
        """The layers for the first game that accepts the flags, or else raise Golf's error."""
        sources, errors = self._rule_file_sources(), []
        for game_name in tg.GAMES:
            try:
                return self._layers_from(game_name, sources)
            except tg.TrashgolfError as error:
                errors.append(error)
        raise errors[0]

    def _rule_file_sources(self) -> list[Source]:
        """The rule files. Standard input is read now, as it can be read only once."""
        check_stdin_used_once(self.rule_file_paths or ())
        sources = map(input_source, self.rule_file_paths or ())
        return [
            source if isinstance(source, str) else sys.stdin.buffer.read(_MAX_STDIN_BYTES)
            for source in sources
        ]

    def _layers_from(self, game_name: str, sources: list[Source]) -> list[Layer]:
        layers: list[Layer] = [self.preset]
        for path, source in zip(self.rule_file_paths or (), sources, strict=True):
            with errors_located_in(path, EXIT_BAD_USAGE):
                layers.append(tg.read_rule_file(game_name, source))
        layers += [tg.read_rule(game_name, text) for text in self.rule_texts or ()]
        if self.house_rule_texts:
            # A later layer replaces the house rules, but --house adds to them.
            house_lists = [
                layer["house"] for layer in layers if isinstance(layer, dict) and "house" in layer
            ]
            layers.append(
                {"house": [*(house_lists[-1] if house_lists else ()), *self.house_rule_texts]}
            )
        return layers
