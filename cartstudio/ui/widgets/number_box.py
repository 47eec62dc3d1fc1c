"""A spin box that reads numbers as every other field does."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox

from cartstudio.errors import CartStudioError
from cartstudio.wording.catalogue import _
from cartstudio.wording.typed import number_as_typed, read_number


class NumberBox(QDoubleSpinBox):
    """Qt's own box drops any mark but the decimal one, so that 1.5 becomes 15 in Germany."""

    refused = Signal(str)  # This says why the text that was entered has been put back.

    @property
    def complaint(self) -> str:
        """What is wrong with the text as it stands, if anything."""
        return self._complaint(self.text())

    def textFromValue(self, value: float) -> str:
        return number_as_typed(round(value, self.decimals()))

    def valueFromText(self, text: str) -> float:
        return self.value() if self._complaint(text) else read_number(text)

    def validate(self, text: str, place: int) -> tuple[QValidator.State, str, int]:
        states = QValidator.State
        return states.Intermediate if self._complaint(text) else states.Acceptable, text, place

    def fixup(self, text: str) -> str:
        if complaint := self._complaint(text):
            self.refused.emit(complaint)
        return text

    def _complaint(self, text: str) -> str:
        try:
            number = read_number(text)
        except CartStudioError as error:
            return str(error)
        if self.minimum() <= number <= self.maximum():
            return ""
        low, high = map(number_as_typed, (self.minimum(), self.maximum()))
        return _("Type a number from {low} to {high}.", low=low, high=high)
