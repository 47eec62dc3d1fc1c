import gc

import platformdirs
import pytest

from cartstudio.project.state import Project
from cartstudio.tree.growing.pruning_path import index_within
from tests.ui.user import User


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Preferences, logs and unsaved work stay out of the real home folder."""
    folder = tmp_path / "home"
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: folder)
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
    """Penguins in four leaves: flipper length, then bill length (nodes 2, 3) or island (5, 6)."""
    user.press("Penguins")
    growth = user.project.grown
    user.space.document.begin(Project.of(growth, index_within(growth.model.sequence, 4)))
    user.settle()
    return user
