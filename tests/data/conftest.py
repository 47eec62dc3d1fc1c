import pytest
import xlsxwriter

from cartstudio import read_table


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes to a file, exactly as given."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, **arguments: read_table(save(content), **arguments)


@pytest.fixture
def workbook(tmp_path):
    """Writes a workbook with a sheet for each keyword, from lists of rows."""

    def workbook(**sheets):
        path = tmp_path / "table.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return path

    return workbook
