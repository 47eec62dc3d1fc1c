"""The short questions."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from cartstudio.ui.dialogs import prompts
from tests.ui.user import Key, wait_until


@pytest.mark.parametrize(("key", "answer"), [(Key.Key_D, "drop"), (Key.Key_A, "copy")])
def test_alt_and_a_letter_of_its_own_presses_each_button(user, key, answer):
    def press(box):
        box.activateWindow()
        wait_until(box.isActiveWindow)
        QTest.keyClick(box, key, Qt.KeyboardModifier.AltModifier)
        wait_until(box.isHidden, seconds=10)

    user.answers.append(press)
    assert prompts.ask(user.window, "?", "Save", drop="Don't save", copy="Save a copy") == answer
