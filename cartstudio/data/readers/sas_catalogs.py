"""The files in which SAS keeps its value labels."""

from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import TypeVar

from cartstudio.data.readers.child import in_child
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.progress import Progress

AnyPath = TypeVar("AnyPath", bound=PurePath)
Formats = dict[str, dict[str, str]]  # This maps a format's name to the label of each code.


def catalogs_of(table: PurePath, files: Iterable[AnyPath]) -> list[AnyPath]:
    """Finds a table's catalogs. Its own comes last, so that it overrules the common one."""
    found = {file.name.lower(): file for file in files if file.parent == table.parent}
    names = dict.fromkeys(["formats.sas7bcat", f"{table.stem.lower()}.sas7bcat"])
    return [found[name] for name in names if name in found]


def catalogs_beside(table: Path) -> list[Path]:
    return catalogs_of(table, table.parent.glob("*.[sS][aA][sS]7[bB][cC][aA][tT]"))


def read_formats(
    table: Path, encoding: str | None, progress: Progress
) -> tuple[Formats, list[Notice[ImportOptions]]]:
    """Each catalog has a child of its own, so that a broken one costs only its labels."""
    formats: Formats = {}
    notices: list[Notice[ImportOptions]] = []
    module = "cartstudio.data.readers.readstat_child"
    damaged = message("reading.catalog_damaged")
    for catalog in catalogs_beside(table):
        try:
            with in_child(
                module, catalog, {"encoding": encoding}, progress, damaged, function="read_catalog"
            ) as results:
                found = next(results)
        except (CartStudioError, OSError):
            found = {}
        formats |= found
        if not found:
            notices.append(Notice(damaged.kind))
    return formats, notices
