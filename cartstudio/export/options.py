"""What the user can choose about an export."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from cartstudio.errors import CartStudioError
from cartstudio.wording.catalogue import _

if TYPE_CHECKING:
    from cartstudio.diagram.tree.layout import Style

Subject = Literal["tree", "plot", "deck", "report", "figure", "page"]
Scope = Literal["whole", "unfolded", "branch"]
PageSize = Literal["auto", "natural", "slide", "a4", "letter"]

WIDTHS = (30, 500)  # A figure's width lies between these, in millimetres.
RESOLUTIONS = (300, 600)

# Not translated: these are the names of products.
DIALECTS: dict[str, str] = {
    "sqlite": "SQLite",
    "postgres": "PostgreSQL",
    "sqlserver": "SQL Server",
    "duckdb": "DuckDB",
    "snowflake": "Snowflake",
    "bigquery": "BigQuery",
    "spark": "Spark",
}


@dataclass(frozen=True)
class ExportOptions:
    # These are for pictures.
    subject: Subject = "tree"
    scope: Scope = "whole"
    page: PageSize = "auto"
    greyscale: bool = False
    with_path: bool = False
    title: str | None = None  # None gives the usual title, and "" gives none.
    template: Path | None = None  # Only PowerPoint uses it.
    style: "Style | None" = field(default=None, kw_only=True)  # None suits the tree to the page.
    appendix: bool = field(default=False, kw_only=True)  # A deck then has its detail too.
    # This names a newer file on which the tree no longer holds. A deck and a report warn of it.
    fails_on: str = field(default="", kw_only=True)
    # These are for a journal's figure.
    width: float = 170  # This is in millimetres.
    dpi: int = 300
    # These are for SQL.
    dialect: str = "sqlite"  # This is a key of DIALECTS.
    table: str = "data"

    def __post_init__(self) -> None:
        if not WIDTHS[0] <= self.width <= WIDTHS[1]:
            raise CartStudioError(
                _(
                    "A figure must be {least} to {most} millimetres wide.",
                    least=WIDTHS[0],
                    most=WIDTHS[1],
                )
            )
        if self.dpi not in RESOLUTIONS:
            raise CartStudioError(
                _(
                    "A figure must have {low} or {high} dpi.",
                    low=RESOLUTIONS[0],
                    high=RESOLUTIONS[1],
                )
            )
