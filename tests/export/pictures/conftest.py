import pytest

from tests.export.pictures.test_deck import plans
from tests.export.pictures.test_pictures import project_of
from tests.tables import mixed_table


@pytest.fixture(scope="session")
def churn():
    return project_of(plans())


@pytest.fixture(scope="session")
def large():
    return project_of(mixed_table(0, rows=400, classes=3), prune="none")
