import gc
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from cartstudio import files
from cartstudio.wording import language
from tests.garbage import fill_new_buffers

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The programs that tests start must not follow this machine's language or region.
os.environ.update(LC_ALL="C.UTF-8", LANGUAGE="en")
os.environ.pop("CARTSTUDIO_LANGUAGE", None)
# These two reach the workers and the programs that tests start. Idle BLAS and OpenMP threads spin
# on the other worker's core, and without bytecode each process compiles all the source again.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    language.use(language.Language())


@pytest.fixture
def short_searches(monkeypatch):
    """For a test of what is done with the search's trees, and not of how good they are."""
    monkeypatch.setattr("cartstudio.tree.search.annealer._MOST_EFFORT", 20_000_000)
    monkeypatch.setattr("cartstudio.tree.search.boosting._TREES", 3)


@pytest.fixture(autouse=True)
def short_workbooks(request, monkeypatch):
    """Every row of a workbook has the same formulas, so only its own tests need the thousand."""
    if request.path.name != "test_workbook.py":
        monkeypatch.setattr("cartstudio.export.code.formula_workbook._MOST_READY_ROWS", 20)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is not part of the project."""
    folder = os.environ.get("CARTSTUDIO_SHARED")
    if not folder:
        pytest.skip("CARTSTUDIO_SHARED does not name the folder of reference data")
    return Path(folder)


@pytest.fixture
def open_in_excel(monkeypatch):
    """Holds a file open. Only Windows minds that, so elsewhere its refusal is imitated."""

    def refuse(*_):
        error = PermissionError(13, "The process cannot access the file")
        error.winerror = 32
        raise error

    @contextmanager
    def held(path):
        with path.open("ab"), monkeypatch.context() as patch:
            if sys.platform != "win32":
                patch.setattr(files, "_ON_WINDOWS", True)
                patch.setattr(Path, "rename", refuse)
            yield

    return held


def pytest_addoption(parser):
    parser.addoption("--databases", action="store_true", help="also run PostgreSQL and Spark")
    parser.addoption("--garbage", action="store_true", help="fill new buffers with garbage")


def pytest_collection_finish():
    gc.freeze()  # The libraries' objects are never garbage, so no collection need visit them.
    gc.set_threshold(20_000)


def pytest_configure(config):
    if config.getoption("--garbage"):
        fill_new_buffers(pytest.MonkeyPatch())
