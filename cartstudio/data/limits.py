"""How large a table may be, and how many classes its target may have."""

from cartstudio.errors import CartStudioError
from cartstudio.messages import message

MOST_ROWS = 20_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 300_000_000
MOST_TEXT_BYTES = 8 * 10**9
MOST_UNPACKED_BYTES = 2 * 10**9
MOST_MARKUP_BYTES = 3 * 10**8  # HTML, XML and ARFF are held whole, at many times their size.
MOST_ROW_BYTES = 32 * 10**6
MOST_CLASSES = 200
FEW_VALUES = 20  # A target of numbers with more is better predicted in ranges.
EXACT_DIGITS = 15  # With more, a float no longer tells neighbouring whole numbers apart.
# A workbook's cells are handled this many at a time, so that other threads get their turn.
BATCH_CELLS = 20_000


def check_size(rows: int, columns: int) -> None:
    for size, most, kind in (
        (columns, MOST_COLUMNS, "reading.too_many_columns"),
        (rows, MOST_ROWS, "reading.too_many_rows"),
        (rows * columns, MOST_CELLS, "reading.too_many_cells"),
    ):
        if size > most:
            raise CartStudioError(message(kind, count=most))


def workbook_memory(unpacked_bytes: int) -> int:
    """Return the most bytes that calamine may take. A full sheet needs 3 to 12 times its size."""
    return 150 * 10**6 + 20 * unpacked_bytes


def check_bytes(size: int, most: int, kind: str = "reading.file_too_large") -> None:
    """Refuses a file that is larger than `most`, with a message of this kind."""
    if size > most:
        raise CartStudioError(message(kind, size=size, most=most))
