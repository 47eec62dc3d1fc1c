"""The colours and small curves of a tree of the time to an event."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.diagram.bars import Bars
from cartstudio.diagram.looks.base import Look, with_rows
from cartstudio.diagram.looks.classes import ClassLook
from cartstudio.diagram.shapes import Lines, Picture, Shape
from cartstudio.diagram.theme import Theme, blend
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.outcomes.survival.value import SurvivalValue
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes.survival.times import Times, event_name, share_text, survival_value

_NOT_YET, _HAD_IT, _LEFT = range(3)


@dataclass(frozen=True)
class EventLook(Look):
    """The share by the horizon is shaded as that of a class is. Rows that left early are grey."""

    horizon: str = ""

    needs_key = True

    @classmethod
    def made(
        cls, tree: Tree, theme: Theme, own_colours: Mapping[str, str], looking_for: int | None
    ) -> Look:
        colours = (*ClassLook.yes_and_no(theme), blend(theme.paper, theme.muted, 0.55))
        horizon = Times(tree.schema.target).horizon
        sought = _("{event} by {time}", event=event_name(tree), time=horizon)
        overall = float(tree.node_value.prediction[0])
        return cls(theme, (), (), colours, overall=overall, sought=sought, horizon=horizon)

    @cached_property
    def _as_class(self) -> ClassLook:
        colours = self.colours[:_LEFT]
        return ClassLook(self.theme, (), (), colours, _HAD_IT, self.overall, sought=self.sought)

    def colour_numbers(self, outcomes: NDArray[Any]) -> Ints:
        """A row has a 1, a 0 or NaN. A share has the event's colour if it is above the overall."""
        is_above = (outcomes > self.overall) | (outcomes == 1)
        return np.where(np.isnan(outcomes), _LEFT, is_above).astype(np.int64)

    def marker(self, number: int) -> str:
        return "triangle" if number == _HAD_IT else "circle"

    def rise_and_fall(self, number: int) -> tuple[str, str]:
        return self.colours[_HAD_IT], self.colours[_NOT_YET]

    @cached_property
    def tints(self) -> list[str]:
        return self._as_class.tints

    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        """A share that is only a lower bound cannot be said to lie below the overall one."""
        assert isinstance(value, SurvivalValue)
        shares = value.measure(cells)
        shown = np.where(value.is_known[cells], shares, np.maximum(shares, self.overall))
        return self._as_class.shades(shown)

    def bars(self, tree: Tree) -> Bars:
        """The curves share their axes. Each ends when nobody is left under watch."""
        value = survival_value(tree)
        across = np.array([0, *value.target.times]) / value.target.times[-1]
        top = float(value.shares[tree.leaves, -1].max()) or 1.0
        ink = self.theme.ink

        def curve(node: int, frame: tuple[float, float, float, float]) -> list[Shape]:
            left, y, width, height = frame
            foot = y + height
            ups = foot - height * np.append(0, value.shares[node][value.worth[node] > 0]) / top
            x = left + width * across[: len(ups)]
            horizon = left + width * across[value.horizon_at + 1]
            faint = blend(self.tints[int(self.cell_tints(value, np.array([node]))[0])], ink, 0.25)
            axes = np.array([[left, left + width, foot, foot], [horizon, horizon, y, foot]])
            steps = np.column_stack([x[:-1], x[1:], ups[:-1], ups[1:]])
            return [Lines(axes, faint), *([Lines(steps, ink, 1.3)] if len(steps) else [])]

        return curve

    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        assert isinstance(value, SurvivalValue)
        return with_rows(share_text(value, cell), value, cell)

    def keys(
        self, width: float, longest: float, with_markers: bool, with_scale: bool
    ) -> list[Picture]:
        return self._as_class.keys(width, longest, with_markers, with_scale)

    def legend(self) -> list[tuple[str, str, str]]:
        names = {
            _HAD_IT: _("Had it by {time}", time=self.horizon),
            _NOT_YET: _("Had not"),
            _LEFT: _("Watched less long"),
        }
        return [(self.marker(at), self.colours[at], name) for at, name in names.items()]

    @property
    def names_in_bars(self) -> bool:
        return False

    def bar_notes(self) -> list[str]:
        return [_("Curves: the share over time")]
