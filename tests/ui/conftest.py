import gc

import pytest

from cartstudio.ui.base import preferences
from tests.ui.user import User


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Preferences, logs and unsaved work stay out of the real home folder."""
    folder = tmp_path / "home"
    monkeypatch.setattr(preferences.platformdirs, "user_data_path", lambda *_, **__: folder)
    return folder


@pytest.fixture
def user(qtbot, own_folder):
    gc.disable()  # as in the program: a worker must never be the one to collect a widget
    user = User()
    yield user
    user.leave()
    gc.collect(1)
    gc.enable()


@pytest.fixture
def birds(user):
    """The penguins sample: flipper length, then bill length (nodes 2, 3) or island (5, 6)."""
    user.press("Penguins")
    return user
