"""The question along the top: what to predict, which class to look for, and from what."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QMoveEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton

from cartstudio.ui.app.predictor_list import PredictorList, predictors_of
from cartstudio.ui.base.style import RESOURCES
from cartstudio.ui.commands.target_choice import TargetChoice, Way, question_title
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.column_picker import ColumnPicker
from cartstudio.ui.widgets.controls import Choice, button, label, literal, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, framed, refill, row, stack
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.names import column_name
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.values import sought_names

_AROUND_WAYS = 26  # The margins and the gap take so many pixels beside two ways.
_ROOM_FOR_TARGET = 230
_ROOM_FOR_CLASS = 130
_ROOMY_WINDOW = 1130  # In a narrower window, both names get half of their room.
_LEAST_WIDTH = 400


class _DropButton(QPushButton):
    """It looks like the choice beside it, but opens a list of our own."""

    def __init__(self, name: str, open_list: Callable[[], None]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "drop")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: open_list())
        self._arrow = QIcon(str(RESOURCES / "icons" / "down.svg"))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            self._arrow.paint(painter, self.width() - 17, 0, 10, self.height())


class Question(QFrame):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._document = document = state.document
        self._choice = TargetChoice(self, state)
        self.target = _DropButton(_("Column to predict"), self._list_targets)
        self.targets = ColumnPicker(self, _("Column to predict"))
        self.targets.chosen.connect(self.targets.hide)
        self.targets.chosen.connect(self._choice.predict)
        self._ways = framed(stack())
        self.targets.parts.insertWidget(0, self._ways)
        # Translators: the top bar reads "Predict [Churn] looking for [Yes] from [19 columns]".
        self._wanted_caption = label(pgettext("question", "looking for"), "muted")
        self.looking_for = Choice(_("Class to look for"), least=3)
        self.looking_for.setToolTip(
            tip(_("The class whose share the tree and the plot show (the positive class)"))
        )
        self.looking_for.activated.connect(self._choose_class)
        self.predictors = PredictorList(self, document)
        self.columns = _DropButton(_("Columns to predict from"), self._list_predictors)
        self.columns.setToolTip(tip(_("The columns that the tree may ask about (the predictors)")))
        predict = label(pgettext("question", "Predict"), "muted"), self.target
        source = label(pgettext("question", "from"), "muted"), self.columns
        self.setLayout(
            row(STRETCH, *predict, self._wanted_caption, self.looking_for, *source, gap=7)
        )
        self.setMinimumWidth(_LEAST_WIDTH)
        document.pending_changed.connect(self._refresh)
        document.editing.busy_changed.connect(self._refresh_if_idle)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def moveEvent(self, event: QMoveEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible() or self._document.unasked:
            return
        project = self._document.project
        target = project.tree.schema.target
        name = self._document.recipe.target if project.has_rows else target.name
        is_grown = name == target.name
        title = question_title(project.tree) if is_grown else column_name(project.tree, name)
        metrics = self.target.fontMetrics()
        parts = 1 if self.window().width() >= _ROOMY_WINDOW else 2
        fitted = metrics.elidedText(title, Qt.TextElideMode.ElideRight, _ROOM_FOR_TARGET // parts)
        self.target.setText(literal(fitted))
        self.target.setToolTip(tip(name))
        count = len(
            predictors_of(self._document) if project.has_rows else project.tree.schema.columns
        )
        self.columns.setText(ngettext("{count} column", "{count} columns", count))
        for part in (self.target, self.columns):
            part.setEnabled(project.has_rows)
        aims = [(text, aim) for aim, text in words_for(project.tree).own_choices("aim").items()]
        classes = zip(sought_names(target), target.classes, strict=True)
        choices = aims or [*classes, (_("every class"), "")]
        for each in (self._wanted_caption, self.looking_for):
            each.setVisible(len(choices) > 1)
        self.looking_for.offer(choices)
        self.looking_for.choose(target.aim or self._wanted)
        width = metrics.horizontalAdvance(self.looking_for.currentText())
        self.looking_for.setFixedWidth(min(width, _ROOM_FOR_CLASS // parts) + 38)
        # Until a new target's tree arrives, these are the classes of the last one.
        self.looking_for.setEnabled(name == target.name and (project.has_rows or not aims))

    @property
    def _wanted(self) -> str:
        project = self._document.project
        wanted = project.looking_for
        return "" if wanted is None else project.tree.schema.target.classes[wanted]

    def _refresh_if_idle(self) -> None:
        """A choice of class may have been cancelled."""
        if self._document.editing.job is None:
            self._refresh()

    def _list_targets(self) -> None:
        recipe = self._document.recipe
        ways = self._choice.ways()
        each = [Grow(self._way_button(way)) for way in ways]
        lines = (row(*each[at : at + 2], gap=2) for at in range(0, len(each), 2))
        buttons = stack(*lines, margins=(2, 2, 2, 2), gap=2)
        refill(self._ways, stack(framed(buttons, "segments")))
        self._ways.setVisible(bool(ways))
        self.targets.offer(recipe.table.frame.columns.tolist())
        widest = max((part.sizeHint().width() for part, _share in each), default=0)
        self.targets.open_under(self.target, recipe.target, 2 * widest + _AROUND_WAYS)

    def _list_predictors(self) -> None:
        self.predictors.open_from(self.columns)

    def _way_button(self, way: Way) -> QPushButton:
        result = button(way.title, partial(self._take, way), "segment", way.hint)
        result.setCheckable(True)
        result.setChecked(way.is_in_use)
        return result

    def _take(self, way: Way) -> None:
        self.targets.hide()
        way.take()

    def _choose_class(self) -> None:
        if aim := self._document.project.tree.schema.target.aim:
            if self.looking_for.chosen != aim or self._document.editing.job is not None:
                self._document.aim_at(self.looking_for.chosen)
        elif self.looking_for.chosen != self._wanted or self._document.editing.job is not None:
            self._document.look_for(self.looking_for.chosen)
