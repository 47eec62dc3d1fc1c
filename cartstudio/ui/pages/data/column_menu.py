"""The menu of a column's heading, which changes its type, its role and its values."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from cartstudio.data.checks.questions import SecondRole, can_pair, could_be
from cartstudio.data.checks.roles import Role
from cartstudio.data.steps import Recode, Rename
from cartstudio.data.table import ColumnChoice, Kind, Table
from cartstudio.ui.commands.menus import add_groups, command
from cartstudio.ui.commands.prepare_commands import PrepareCommands
from cartstudio.ui.commands.target_choice import TargetChoice
from cartstudio.ui.dialogs.values import OrderDialog
from cartstudio.ui.pages.data.listing import Sorting
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import literal
from cartstudio.wording.catalogue import _
from cartstudio.wording.columns import role_offers
from cartstudio.wording.names import readable


class ColumnMenu(QMenu):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        preparing: PrepareCommands,
        targets: TargetChoice,
        sort: Callable[[Sorting], None],
    ) -> None:
        super().__init__(parent)
        self._page = parent
        self._document = document
        self._preparing = preparing
        self._targets = targets
        self._sort = sort
        self._roles = QMenu(_("Role"), self)
        self._ways = QMenu(_("How to predict it"), self)

    def offer(self, name: str, where: QPoint) -> None:
        self.clear()
        recipe = self._document.recipe
        table = recipe.table
        if name not in table.frame:  # It is a column of the test file alone.
            return
        if name != recipe.target:
            self.addAction(
                command(self, _("Predict this column"), partial(self._targets.predict, name))
            )
            self._list_roles(name)
            self.addMenu(self._roles)
        elif ways := self._targets.ways():
            self._ways.clear()
            self._ways.addActions([_option(self._ways, w.title, w.take, w.is_in_use) for w in ways])
            self.addMenu(self._ways)
        add = self._preparing.add
        steps = [command(self, _("Rename…"), partial(add, Rename, Rename(name, name)))]
        if table.readings[name].kind in ("category", "number"):
            recode = partial(add, Recode, Recode((name,), {}))
            steps.insert(0, command(self, _("Group, rename or blank its values…"), recode))
        sorts = [
            command(self, _("Sort from low to high"), partial(self._sort, Sorting(name))),
            command(self, _("Sort from high to low"), partial(self._sort, Sorting(name, True))),
        ]
        add_groups(self, *self._readings(table, name), steps, sorts)
        self.popup(where)

    def _list_roles(self, name: str) -> None:
        menu = self._roles
        menu.clear()
        now = self._document.project.source.roles.of(name)
        for role, text in role_offers().items():
            give: Callable[[], None] = partial(self._set_role, name, role)
            if (
                role == "later"
                and role != now.role
                and not self._document.recipe.settings.treatment
            ):
                continue
            if role == "duration" or role == "treatment":
                if not self._suits(role, name):
                    continue
                give = partial(self._pair, role, name)
            menu.addAction(_option(menu, text, give, role == now.role))
        others = []
        if now.is_chosen:
            forget = partial(self._set_role, name, None)
            others.append(command(menu, _("Decide from its values"), forget))
        if not self._document.unasked:
            others.append(command(menu, _("Use only this column"), partial(self._use_only, name)))
        add_groups(menu, others)

    def _readings(self, table: Table, name: str) -> list[list[QAction]]:
        """Only the file's own columns are read, so one that a step made has no such choices."""
        reading = table.readings[name]
        derivation = reading.derivation
        if derivation is not None and not isinstance(derivation.step, Rename):
            return []
        source = derivation.inputs[0].name if derivation else name
        choice = table.options.columns.get(source, ColumnChoice())
        texts: dict[Kind, str] = {
            "number": _("Read as numbers"),
            "category": _("Read as categories"),
            "date": _("Read as dates"),
            "duration": _("Read as times"),
        }
        kinds = []
        for kind, text in texts.items():
            read = partial(self._read_as, source, replace(choice, kind=kind, order=()))
            kinds.append(_option(self, text, read, kind == reading.kind))
        if reading.kind != "category":
            return [kinds]
        order: Callable[[], None] = partial(self._order, table, source, choice)
        recipe = self._document.recipe
        if name == recipe.target and recipe.settings.outcome == "ordered":
            order = self._targets.order_classes
        merges = choice.merge_spellings
        merge = partial(self._read_as, source, replace(choice, merge_spellings=not merges))
        return [
            kinds,
            [
                command(self, _("Put the values in order…"), order),
                _option(self, _("Merge spellings that differ in case or spaces"), merge, merges),
            ],
        ]

    def _set_role(self, name: str, role: Role | None) -> None:
        title = _("Change the role of {column}", column=literal(readable(name), 30))
        self._document.set_role(title, name, role)

    def _suits(self, role: SecondRole, name: str) -> bool:
        recipe = self._document.recipe
        frame = recipe.table.frame
        has_use = recipe.target not in frame or can_pair(frame[recipe.target], role)
        return has_use and bool(could_be(frame, role, [name]))

    def _pair(self, role: SecondRole, name: str) -> None:
        """Until there is a target, the role is only noted, and its values are asked for then."""
        if not self._document.unasked:
            self._targets.pair_with(role, name)
            return
        settings = self._document.recipe.settings.without_second_column()
        title = _("Change the role of {column}", column=literal(readable(name), 30))
        self._document.change_settings(title, settings.naming({role: name}))

    def _use_only(self, name: str) -> None:
        recipe = self._document.recipe
        ticks = {each: each == name for each in recipe.table.frame.columns if each != recipe.target}
        self._document.tick(_("Use only this column"), ticks)

    def _order(self, table: Table, name: str, choice: ColumnChoice) -> None:
        dialog = OrderDialog(self._page, name, list(table.raw.frame[name].cat.categories))
        if dialog.ask():
            self._read_as(name, replace(choice, order=dialog.order))

    def _read_as(self, name: str, choice: ColumnChoice) -> None:
        options = self._document.import_options
        changed = replace(options, columns={**options.columns, name: choice})
        title = _("Change how {column} is read", column=literal(readable(name), 30))
        self._document.regrow(title, options=changed)


def _option(menu: QMenu, text: str, act: Callable[[], object], is_on: bool) -> QAction:
    action = command(menu, text, act)
    action.setCheckable(True)
    action.setChecked(is_on)
    return action
