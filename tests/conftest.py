import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is not part of the project."""
    folder = os.environ.get("CARTSTUDIO_SHARED")
    if not folder:
        pytest.skip("CARTSTUDIO_SHARED does not name the folder of reference data")
    return Path(folder)


def pytest_addoption(parser):
    parser.addoption("--databases", action="store_true", help="also run PostgreSQL and Spark")
