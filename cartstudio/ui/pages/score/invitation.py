"""What the Score page shows until it has rows."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from cartstudio.project.state import Project
from cartstudio.ui.widgets.controls import button, label, literal
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, framed, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing, shorten
from cartstudio.wording.names import column_name
from cartstudio.wording.own_words import table_title

_MOST_COLUMNS = 8


class Invitation(Scroller):
    def __init__(self, browse: Callable[[], None], score_own: Callable[[], None]) -> None:
        super().__init__()
        title = label(_("Drop a file here"), "title")
        self.needs = label(role="muted", wraps=True)
        self.problem = label(role="warning", wraps=True)
        self.browse = button(_("Open a file…"), browse, "primary")
        self.own = button("", score_own, "link")
        for each in (title, self.needs, self.problem):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = (row(STRETCH, each, STRETCH) for each in (self.browse, self.own))
        parts = STRETCH, self.problem, title, self.needs, 6, *buttons, STRETCH
        zone = framed(stack(*parts, margins=(48, 24, 48, 24), gap=10), "drop")
        zone.setMinimumHeight(280)
        middle = row(STRETCH, Grow(zone, 2), STRETCH)
        self.fill(stack(Grow(stack(STRETCH), 2), middle, Grow(stack(STRETCH), 3)))

    def invite(self, project: Project, problem: str = "") -> None:
        tree = project.tree
        used = [tree.schema.columns[at].name for at in tree.used_columns]
        if (value := project.assessment.value_column) and value not in used:
            used.append(value)
        names = [shorten(column_name(tree, name), 60) for name in used[: _MOST_COLUMNS + 1]]
        columns = listing(names, most=_MOST_COLUMNS, count=len(used))
        self.needs.setText(_("It needs only {columns}.", columns=columns) if used else "")
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        name = shorten(table_title(project.source.name), 36)
        self.own.setText(literal(_("Or score the rows of {file}", file=name), 90))
        self.own.setVisible(project.has_rows)
