"""Rare classes and costs: priors and the table of misclassification costs, in plain words."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from cartstudio.errors import CartStudioError
from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.widgets.controls import Choice, label, named, tip
from cartstudio.ui.widgets.layouts import resize_to_fit, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import shorten
from cartstudio.wording.numbers import in_region
from cartstudio.wording.settings import choice_words
from cartstudio.wording.typed import (
    read_number,
)
from cartstudio.wording.values import class_label


class PriorsAndCostsDialog(Dialog):
    def __init__(self, parent: QWidget, tree: Tree, settings: Settings) -> None:
        super().__init__(parent, _("Rare classes and costs"))
        self._tree = tree
        self.settings = settings
        loss = tree.schema.loss
        target = tree.schema.target
        names = [shorten(class_label(target, at), 24) for at in range(len(target.classes))]
        usual = [(text, value) for value, text in choice_words("priors").items()]
        self.priors = Choice(_("How common the classes are"), [*usual, (_("My own shares"), "own")])
        self.priors.choose("own" if isinstance(settings.priors, Mapping) else settings.priors)
        self.priors.setToolTip(tip(_("Prior probabilities")))
        shares = tree.counts[0] * (loss.weights if self.priors.chosen == "own" else 1)
        percents = [in_region(f"{100 * share / shares.sum():.3g}") for share in shares]
        self.shares = _table(_("Share of each class"), [_("Share, %")], names, [percents])
        self.shares.setFixedHeight(72)
        costs = [[in_region(f"{cost:g}") for cost in line] for line in loss.costs]
        truths = [_("Really {answer}", answer=name) for name in names]
        predictions = [_("Called {answer}", answer=name) for name in names]
        self.costs = _table(_("Cost of each mistake"), truths, predictions, costs)
        self.costs.setToolTip(tip(_("The misclassification cost matrix")))
        for at in range(len(names)):
            _item(self.costs, at, at).setFlags(Qt.ItemFlag.NoItemFlags)
        ask_priors = label(_("How common are the classes where the tree will be used?"), "strong")
        ask_costs = label(_("What does each mistake cost?"), "strong")
        advice = label(
            _(
                "Only the proportions matter. If missing a case is five times as bad as a false "
                "alarm, type 5 in that case's line."
            ),
            "muted",
            wraps=True,
        )
        self.hold(stack(ask_priors, self.priors, self.shares, 8, ask_costs, advice, self.costs))
        self.buttons["ok"].setDefault(False)  # Enter finishes a cell, not the dialog.
        resize_to_fit(self, min(max(self.costs.horizontalHeader().length() + 200, 520), 1000), 440)
        for signal in (self.priors.activated, self.shares.itemChanged, self.costs.itemChanged):
            signal.connect(self._read)
        self._read()

    def accept(self) -> None:
        self.setFocus()  # A cell that is still being typed in counts too.
        if not self.complaint.text():
            super().accept()

    def _read(self) -> None:
        is_own = self.priors.chosen == "own"
        target = self._tree.schema.target
        self.shares.setVisible(is_own)
        classes = list(enumerate(target.classes))
        try:
            priors = self.priors.chosen
            if is_own:
                priors = {name: _number(self.shares, 0, at) for at, name in classes}
            costs: dict[tuple[Hashable, Hashable], float] = {
                (truth, answer): _number(self.costs, t, a)
                for t, truth in classes
                for a, answer in classes
                if t != a and _item(self.costs, t, a).text() != "1"
            }
            settings = replace(self.settings, priors=priors, costs=costs or None)
            ClassLoss.of(target, self._tree.counts[0].astype(int), settings)
        except CartStudioError as error:
            self.complain(str(error))
        else:
            self.settings = settings
            self.complain()


def _table(name: str, lines: list[str], columns: list[str], cells: list[list[str]]) -> QTableWidget:
    table = named(QTableWidget(len(lines), len(columns)), name)
    table.setVerticalHeaderLabels(lines)
    table.setHorizontalHeaderLabels(columns)
    table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
    table.horizontalHeader().setDefaultSectionSize(min(max(map(len, columns)) * 7 + 24, 200))
    for line, texts in enumerate(cells):
        for column, text in enumerate(texts):
            item = QTableWidgetItem(text)
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            table.setItem(line, column, item)
    return table


def _item(table: QTableWidget, line: int, column: int) -> QTableWidgetItem:
    item = table.item(line, column)
    assert item is not None
    return item


def _number(table: QTableWidget, line: int, column: int) -> float:
    return read_number(_item(table, line, column).text())
