"""Golf, Trash and Garbage: a seeded engine, verifiable replays, bots and analysis.

The public names are those in `__all__` and in `trashgolf.rl`. They load on first use, so that
a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trashgolf.actions import Action
    from trashgolf.analysis.results import Analysis, Decision, PlayerAnalysis
    from trashgolf.analysis.review import analyze
    from trashgolf.analysis.values import action_values
    from trashgolf.arena.match import play
    from trashgolf.arena.results import BotFailure, Entrant, Estimate, Simulation, Standing
    from trashgolf.arena.tournament import SimulationInterrupted, simulate
    from trashgolf.bots.builtin import builtin_bot
    from trashgolf.bots.seats import BotError
    from trashgolf.errors import (
        FileLocked,
        IllegalAction,
        InvalidArgument,
        InvalidInput,
        InvalidRules,
        MissingExtra,
        NoReplay,
        ReplayError,
        TrashgolfError,
        UnreadableAction,
    )
    from trashgolf.events import Event
    from trashgolf.game.game import Game, new_game
    from trashgolf.game.loading import load, load_all
    from trashgolf.game.view import View
    from trashgolf.replay.report import Report, Reports
    from trashgolf.replay.validation import iter_validate, validate
    from trashgolf.rules.options import GolfRules, Rules, TrashRules
    from trashgolf.rules.resolve import make_rules
    from trashgolf.schema import json_schema
    from trashgolf.tables import export
    from trashgolf.typed.sheet import Scorecard, score_layout, score_sheet
    from trashgolf.viewer.page import to_html

__version__ = "1.1.0.dev0"

__all__ = [
    "Action",
    "Analysis",
    "BotError",
    "BotFailure",
    "Decision",
    "Entrant",
    "Estimate",
    "Event",
    "FileLocked",
    "Game",
    "GolfRules",
    "IllegalAction",
    "InvalidArgument",
    "InvalidInput",
    "InvalidRules",
    "MissingExtra",
    "NoReplay",
    "PlayerAnalysis",
    "ReplayError",
    "Report",
    "Reports",
    "Rules",
    "Scorecard",
    "Simulation",
    "SimulationInterrupted",
    "Standing",
    "TrashRules",
    "TrashgolfError",
    "UnreadableAction",
    "View",
    "action_values",
    "analyze",
    "builtin_bot",
    "export",
    "iter_validate",
    "json_schema",
    "load",
    "load_all",
    "make_rules",
    "new_game",
    "play",
    "score_layout",
    "score_sheet",
    "simulate",
    "to_html",
    "validate",
]

_HOMES = {
    "actions": "Action",
    "analysis.results": "Analysis Decision PlayerAnalysis",
    "analysis.review": "analyze",
    "analysis.values": "action_values",
    "arena.match": "play",
    "arena.results": "BotFailure Entrant Estimate Simulation Standing",
    "arena.tournament": "SimulationInterrupted simulate",
    "bots.builtin": "builtin_bot",
    "bots.seats": "BotError",
    "errors": "FileLocked IllegalAction InvalidArgument InvalidInput InvalidRules MissingExtra "
    "NoReplay ReplayError TrashgolfError UnreadableAction",
    "events": "Event",
    "game.game": "Game new_game",
    "game.loading": "load load_all",
    "game.view": "View",
    "replay.report": "Report Reports",
    "replay.validation": "iter_validate validate",
    "rules.options": "GolfRules Rules TrashRules",
    "rules.resolve": "make_rules",
    "schema": "json_schema",
    "tables": "export",
    "typed.sheet": "Scorecard score_layout score_sheet",
    "viewer.page": "to_html",
}

if not TYPE_CHECKING:  # so that type checkers still report a misspelt name

    def __getattr__(name: str) -> object:
        if name == "rl":
            return import_module("trashgolf.rl")
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = value = getattr(import_module(f"trashgolf.{module}"), name)
                return value
        raise AttributeError(f"module 'trashgolf' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
