"""What the user can choose about an export."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cartstudio.errors import CartStudioError

Subject = Literal["tree", "plot", "deck", "report", "figure"]
Scope = Literal["whole", "unfolded", "branch"]
PageSize = Literal["auto", "natural", "slide", "a4", "letter"]

WIDTHS = (30, 500)  # of a figure, in millimetres
RESOLUTIONS = (300, 600)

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
    # Pictures.
    subject: Subject = "tree"
    scope: Scope = "whole"
    page: PageSize = "auto"
    greyscale: bool = False
    with_path: bool = False
    title: str | None = None  # None for the usual one, and "" for none
    template: Path | None = None  # for PowerPoint
    # A figure for a journal.
    width: float = 170  # millimetres
    dpi: int = 300
    # SQL.
    dialect: str = "sqlite"  # a key of DIALECTS
    table: str = "data"

    def __post_init__(self) -> None:
        if not WIDTHS[0] <= self.width <= WIDTHS[1]:
            raise CartStudioError(f"A figure must be {WIDTHS[0]} to {WIDTHS[1]} millimetres wide.")
        if self.dpi not in RESOLUTIONS:
            raise CartStudioError(f"A figure must have {RESOLUTIONS[0]} or {RESOLUTIONS[1]} dpi.")
