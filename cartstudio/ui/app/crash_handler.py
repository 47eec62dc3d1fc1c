"""An error that nobody foresaw: log it, say so plainly, and carry on."""

import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from cartstudio.ui.base.jobs import out_of_memory
from cartstudio.ui.base.own_files import dated, log_error
from cartstudio.wording.catalogue import _

_NAME = "unexpected"


class CrashHandler(QObject):
    _happened = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self.catch

    def catch(self, _kind: object, error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(type(error), error, trace))
        if details in self._seen:  # A fault in painting would otherwise repeat without end.
            return
        self._seen.add(details)
        details = dated(details)
        text = _("Something unexpected went wrong.")
        if isinstance(error, MemoryError):
            text = out_of_memory()
        elif isinstance(error, ImportError):  # Most libraries load after the window has opened.
            text = _("A part of CART Studio is missing. Installing it again may help.")
        sentences = text, _("Your work is as it was."), log_error(details)
        self._happened.emit(" ".join(filter(None, sentences)), details)

    def _tell(self, text: str, details: str) -> None:
        if self._window.findChild(QMessageBox, _NAME):  # One fault often brings others.
            return
        box = QMessageBox(QMessageBox.Icon.Warning, "CART Studio", text, parent=self._window)
        box.setObjectName(_NAME)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDetailedText(details)
        copy = box.addButton(_("Copy details"), QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
        box.addButton(QMessageBox.StandardButton.Close)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
