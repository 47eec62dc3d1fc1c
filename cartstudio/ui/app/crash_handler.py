"""An error that nobody foresaw: log it, say so plainly, and carry on."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from cartstudio import __version__
from cartstudio.drafts import PRIVATE
from cartstudio.ui.base.jobs import OUT_OF_MEMORY
from cartstudio.ui.base.preferences import own_folder

_LONGEST_LOG = 1_000_000


class CrashHandler(QObject):
    _happened = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self.catch

    def catch(self, _: object, error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(type(error), error, trace))
        if details in self._seen:  # a fault in painting would otherwise repeat without end
            return
        self._seen.add(details)
        details = f"CART Studio {__version__}, {datetime.now():%Y-%m-%d %H:%M:%S}\n{details}"
        text = (
            OUT_OF_MEMORY if isinstance(error, MemoryError) else "Something unexpected went wrong."
        )
        text += " Your work is as it was."
        log = own_folder() / "errors.log"
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            log.touch(PRIVATE)  # an error's text may quote a cell
            is_full = log.exists() and log.stat().st_size > _LONGEST_LOG
            with log.open("w" if is_full else "a", encoding="utf-8", errors="replace") as file:
                print(details, file=file)
            text += f" The details are in {log}."
        self._happened.emit(text, details)

    def _tell(self, text: str, details: str) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "CART Studio", text, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDetailedText(details)
        copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
        box.addButton(QMessageBox.StandardButton.Close)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
