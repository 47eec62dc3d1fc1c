"""The list of the columns that the tree may ask about, each with a tick."""

from PySide6.QtWidgets import QWidget

from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.column_picker import ColumnPicker
from cartstudio.ui.widgets.controls import Line, button
from cartstudio.ui.widgets.layouts import STRETCH, row
from cartstudio.wording.catalogue import _
from cartstudio.wording.columns import role_names


def predictors_of(document: Document) -> set[str]:
    """Return the columns that are ticked, even if their tree is still being grown."""
    recipe = document.recipe
    names = recipe.table.frame.columns.tolist()
    return set(document.project.source.roles.predictors(names, recipe.ticks)) - {recipe.target}


class PredictorList(ColumnPicker):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, _("Columns to predict from"))
        self._document = document
        self._used: set[str] = set()
        self._advice = Line(role="small")
        every = button(_("Tick all"), self._tick_all, "link", _("All that are listed and usable"))
        none = button(_("Untick all"), lambda: self._use(self._used - set(self.names)), "link")
        self.parts.addLayout(row(every, none, STRETCH, self._advice))
        self.chosen.connect(lambda name: self._use(self._used ^ {name}))
        document.pending_changed.connect(self._follow)

    def open_from(self, opener: QWidget) -> None:
        """The tree's own columns come first. They keep their places while the list is open."""
        project = self._document.project
        recipe = self._document.recipe
        roles = project.source.roles
        every = recipe.table.frame.columns.tolist()
        columns = project.tree.schema.columns
        ranks = {columns[at].name: rank for rank, at in enumerate(project.tree.ranked_columns)}
        settings = recipe.settings
        fixed = (recipe.target, roles.counts, roles.weights, settings.duration, settings.treatment)
        listed = [name for name in every if name not in fixed]
        unusable = {name for name in listed if not roles.of(name).describes_rows}
        listed.sort(key=lambda name: ranks.get(name, len(ranks) + (name in unusable)))
        remarks = {}
        for name in unusable:
            if roles.of(name).is_leak:
                remarks[name] = _("gives the answer away")
            elif roles.of(name).role != "predictor":
                remarks[name] = role_names()[roles.of(name).role]
        self.offer(every, listed, remarks)
        self.bold = ranks
        self._show(predictors_of(self._document))
        self.open_under(opener)

    def _tick_all(self) -> None:
        """An identifier or a leak would flatter the score, so each needs a tick of its own."""
        roles = self._document.project.source.roles
        self._use(self._used | {name for name in self.names if roles.of(name).describes_rows})

    def _use(self, names: set[str]) -> None:
        """With no tick left, the tree stays as it is until there is one again."""
        changed = names ^ predictors_of(self._document)
        self._show(names)
        if names and changed:
            self._document.tick(_("Change the columns"), {name: name in names for name in changed})

    def _show(self, names: set[str]) -> None:
        self._used = names
        self.tick(names)
        key = _("Bold: in the tree") if self.bold else ""
        self._advice.setText(key if names else _("Tick at least one."))

    def _follow(self) -> None:
        if not self._document.project.has_rows:
            self.hide()
        elif self.isVisible() and self._used:
            self._show(predictors_of(self._document))
