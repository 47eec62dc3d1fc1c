"""One way to every format, which a file's extension chooses. Each is loaded when first used."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cartstudio.errors import CartStudioError
from cartstudio.export.options import ExportOptions
from cartstudio.files import check_writable, replacing
from cartstudio.progress import Progress
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing

if TYPE_CHECKING:
    from cartstudio.export.record_card import SentCard
    from cartstudio.project.state import Project
    from cartstudio.project.view import View

PICTURE_SUFFIXES = (".svg", ".pdf", ".png", ".pptx", ".html")
TREE_SUFFIXES = (".cart", *PICTURE_SUFFIXES, ".txt", ".xlsx", ".sql", ".json")
ROW_SUFFIXES = (".xlsx", ".csv", ".parquet")
CHECK_SUFFIXES = (*ROW_SUFFIXES, ".json", ".pptx")
_USUAL = ExportOptions()


def suffix_of(path: Path, allowed: Sequence[str]) -> str:
    if path.suffix.lower() not in allowed:
        raise CartStudioError(
            _(
                "The name {name} must end in {suffixes}.",
                name=path.name or path,
                suffixes=listing(allowed, "or"),
            )
        )
    return path.suffix.lower()


def export(
    project: "Project",
    view: "View",
    path: Path,
    options: ExportOptions = _USUAL,
    progress: Progress | None = None,
) -> None:
    path = Path(path)
    progress = progress or Progress()
    suffix = suffix_of(path, TREE_SUFFIXES)
    check_writable(path)
    if suffix == ".cart":
        from cartstudio.project.file.saving import save_project

        save_project(path, project, view, progress=progress)
    elif suffix == ".xlsx":
        from cartstudio.export.code.formula_workbook import write_workbook

        write_workbook(project, path, progress)
    elif suffix == ".sql":
        from cartstudio.export.code.sql import sql_text

        _write_text(sql_text(project, options, progress), path, project)
    elif suffix == ".json":
        from cartstudio.export.summary import summary_json

        _write_text(summary_json(project, progress), path, project)
    elif suffix == ".txt":
        from cartstudio.export.rules import rules_text

        _write_text(rules_text(project, progress), path, project)
    elif options.subject == "page":
        if suffix != ".html":
            raise CartStudioError(_("A web page is written as {formats}.", formats=".html"))
        from cartstudio.export.web.page import page_html

        _write_text(page_html(project, view, options, progress), path, project)
    else:
        from cartstudio.export.pictures.writing import write_picture

        write_picture(project, view, path, options, progress)


def _write_text(text: str, path: Path, project: "Project") -> None:
    with replacing(path, project.source.inputs) as draft:
        # It is written as bytes, so that a line break inside an SQL value stays what it is.
        draft.write_bytes(text.encode(errors="replace"))


def save_card(card: "SentCard", path: Path, project: "Project") -> None:
    """Save one record's card as a web page."""
    from cartstudio.export.web.card import card_html

    check_writable(path)
    _write_text(card_html(card), path, project)
