import pytest

from tests.export.code import engines


@pytest.fixture(scope="module", params=["sqlite", "duckdb", "workbook", "postgres", "spark"])
def engine(request):
    if request.param in ("postgres", "spark"):
        if not request.config.getoption("--databases"):
            pytest.skip("python3 packaging/run.py check-databases runs these")
        with getattr(engines, request.param)() as run:
            yield run
    else:
        yield getattr(engines, f"in_{request.param}")
