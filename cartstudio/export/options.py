"""What the user can choose about an export."""

from dataclasses import dataclass
from typing import Literal

Subject = Literal["tree", "plot", "report"]
Scope = Literal["whole", "unfolded", "branch"]
PageSize = Literal["auto", "natural", "slide", "a4", "letter"]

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
    # SQL.
    dialect: str = "sqlite"  # a key of DIALECTS
    table: str = "data"
