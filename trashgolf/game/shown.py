"""How games and views show themselves in a terminal and in a notebook."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trashgolf.display.scene import Scene


class Shown(ABC):
    __slots__ = ()

    @abstractmethod
    def _scene(self) -> Scene: ...

    def __str__(self) -> str:
        from trashgolf.display.plain import plain_table  # noqa: PLC0415 - seldom needed

        return plain_table(self._scene())

    def _repr_svg_(self) -> str:
        from trashgolf.display.svg import svg_table  # noqa: PLC0415 - seldom needed

        return svg_table(self._scene())

    def _repr_html_(self) -> str:
        return self._repr_svg_()
