"""Short questions, and the system's own dialogs."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QColor, QPageLayout
from PySide6.QtWidgets import (
    QAbstractButton,
    QColorDialog,
    QDialog,
    QFileDialog,
    QMessageBox,
    QWidget,
)

from cartstudio.data.readers.suffixes import SUFFIXES
from cartstudio.ui.base.preferences import preferences
from cartstudio.wording.catalogue import _

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter


def ask(parent: QWidget, question: str, agree: str, **others: str) -> str | None:
    """Each argument after the question is the words on a button.

    The answer is the name of the argument that was chosen, such as "agree", or None for Cancel."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "CART Studio", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {"agree": box.addButton(agree, QMessageBox.ButtonRole.AcceptRole)}
    box.setDefaultButton(buttons["agree"])
    for name, text in others.items():
        buttons[name] = box.addButton(text, QMessageBox.ButtonRole.DestructiveRole)
    box.setEscapeButton(box.addButton(_("Cancel"), QMessageBox.ButtonRole.RejectRole))
    _give_keys(box.buttons())
    answered(box)
    return next((name for name, each in buttons.items() if each is box.clickedButton()), None)


def _give_keys(buttons: Sequence[QAbstractButton]) -> None:
    """Let Alt and a letter press each button. The first free initial is best, in any language."""
    taken = set[str]()
    for button in buttons:
        text = button.text()
        letters = [*re.finditer(r"\b[A-Za-z]", text), *re.finditer(r"[A-Za-z]", text)]
        if key := next((each for each in letters if each[0].lower() not in taken), None):
            taken.add(key[0].lower())
            button.setText(f"{text[: key.start()]}&{text[key.start() :]}")


def answered(dialog: QDialog) -> bool:
    """Run a dialog. It can be read until the caller returns, and is then destroyed."""
    is_accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return is_accepted


def file_to_open(parent: QWidget, title: str, with_projects: bool = False) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, *[".cart"] * with_projects))
    kinds = _("Tables and projects") if with_projects else _("Tables")
    others = _("All files")
    dialog = QFileDialog(parent, title, _folder(), f"{kinds} ({patterns});;{others} (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def dropped_file(data: QMimeData) -> Path | None:
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    return paths[0] if paths else None


def template_to_open(parent: QWidget) -> Path | None:
    dialog = QFileDialog(parent, _("Choose a template"), _folder(), "PowerPoint (*.potx *.pptx)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def file_to_write(
    parent: QWidget, title: str, name: str, formats: Mapping[str, str]
) -> Path | None:
    """`formats` leads from what users call each to its suffix. The first is offered."""
    suffixes = {f"{kind} (*{suffix})": suffix for kind, suffix in formats.items()}
    dialog = QFileDialog(parent, title, _folder(), ";;".join(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(formats.values())))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
    dialog.selectFile(re.sub(r'[<>:"/\\|?*]', "_", name) + next(iter(formats.values())))
    path = _chosen(dialog)
    if path is None or path.suffix.lower() in formats.values():
        return path
    # A name such as "sales v1.2" seems to have a suffix already.
    path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
    if path.exists() and not ask(
        parent, _("{file} exists already.", file=path.name), _("Replace it")
    ):
        return None
    return path


def colour(parent: QWidget, now: str) -> str | None:
    dialog = QColorDialog(QColor(now), parent)
    return dialog.selectedColor().name() if answered(dialog) else None


def printer(parent: QWidget) -> "QPrinter | None":
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    device = QPrinter(QPrinter.PrinterMode.HighResolution)
    device.setPageOrientation(QPageLayout.Orientation.Landscape)
    device.setFullPage(True)  # The pages have margins of their own.
    return device if answered(QPrintDialog(device, parent)) else None


def _folder() -> str:
    return str(preferences().value("folder", str(Path.home())))


def _chosen(dialog: QFileDialog) -> Path | None:
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    # Qt's own translations lack these two labels.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
    if not answered(dialog) or not dialog.selectedFiles():
        return None
    path = Path(dialog.selectedFiles()[0])
    preferences().setValue("folder", str(path.parent))
    return path
