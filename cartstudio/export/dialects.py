"""How each database is told to read a column, and what it cannot take."""

from dataclasses import dataclass

# The templates turn a column {x} of any likely type into a clean value, and anything that the
# tree would call blank (NULL, empty text, NaN, infinity, a marker such as n/a) into NULL.


@dataclass(frozen=True)
class Dialect:
    sqlglot_name: str
    number: str
    date: str
    time: str
    text: str
    one_space: str  # text {x} with each run of white space as one space
    # Joins the clean {values} to each row as `v`. Without it they go in a subquery.
    join: str | None
    most_levels: int = 20  # of CASE within CASE
    most_characters: int | None = None
    tells_case: bool = False  # whether "Age" and "age" can be two columns


def _replacing_spaces(character: str) -> str:
    """For databases without regular expressions. It shortens runs of up to eight."""
    text = "{x}"
    for code in (9, 10, 13, 160):
        text = f"REPLACE({text}, {character}({code}), ' ')"
    for _ in range(3):
        text = f"REPLACE({text}, '  ', ' ')"
    return text


_LATERAL = "CROSS JOIN LATERAL (\n  SELECT\n{values}\n) AS v"
_IF_ISO = "CASE WHEN TRIM({x}) GLOB '[0-9][0-9][0-9][0-9]-*' THEN "

SPOKEN = {
    "sqlite": Dialect(
        "sqlite",
        # Comparing with a cast converts text only if the whole of it is a number.
        number="CASE WHEN CAST({x} AS NUMERIC) = {x} AND ABS(CAST({x} AS REAL)) < 9e999 "
        "THEN CAST({x} AS REAL) END",
        date=_IF_ISO + "DATE(SUBSTR(TRIM({x}), 1, 10)) END",
        time=_IF_ISO + "DATETIME(SUBSTR(TRIM({x}), 1, 19)) "
        "|| SUBSTR(PRINTF('%.6f', '0' || SUBSTR(TRIM({x}), 20, 7)), 2) END",
        text="CAST({x} AS TEXT) COLLATE BINARY",
        one_space=_replacing_spaces("CHAR"),
        join=None,
        most_levels=13,  # before version 3.46 the parser's stack holds 100 entries
    ),
    "postgres": Dialect(
        "postgres",
        number=r"CASE WHEN CAST({x} AS TEXT) ~ '^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$' "
        "THEN CAST(CAST({x} AS TEXT) AS DOUBLE PRECISION) END",
        date="CASE WHEN CAST({x} AS TEXT) ~ '[0-9]' THEN CAST({x} AS DATE) END",
        time="CASE WHEN CAST({x} AS TEXT) ~ '[0-9]' THEN CAST({x} AS TIMESTAMP) END",
        text="CAST({x} AS TEXT)",
        one_space=r"REGEXP_REPLACE({x}, '[\s\u00a0]+', ' ', 'g')",
        # OFFSET keeps the planner from cleaning a value again at each test.
        join="CROSS JOIN LATERAL (\n  SELECT\n{values}\n  OFFSET 0\n) AS v",
        tells_case=True,
    ),
    "sqlserver": Dialect(
        "tsql",
        number="CASE WHEN TRIM(CAST({x} AS NVARCHAR(100))) <> '' THEN TRY_CAST({x} AS FLOAT) END",
        date="CASE WHEN TRIM(CAST({x} AS NVARCHAR(100))) <> '' THEN TRY_CAST({x} AS DATE) END",
        time="CASE WHEN TRIM(CAST({x} AS NVARCHAR(100))) <> '' THEN TRY_CAST({x} AS DATETIME2) END",
        text="CAST({x} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
        one_space=_replacing_spaces("NCHAR"),
        join="CROSS APPLY (\n  SELECT\n{values}\n) AS v",
        most_levels=10,
    ),
    "duckdb": Dialect(
        "duckdb",
        number="CASE WHEN ISFINITE(TRY_CAST({x} AS DOUBLE)) THEN TRY_CAST({x} AS DOUBLE) END",
        date="CAST(TRY_CAST({x} AS TIMESTAMP) AS DATE)",
        time="TRY_CAST({x} AS TIMESTAMP)",
        text="CAST({x} AS VARCHAR)",
        one_space=r"REGEXP_REPLACE({x}, '[\s\pZ]+', ' ', 'g')",
        join=_LATERAL,
    ),
    "snowflake": Dialect(
        "snowflake",
        number="CASE WHEN ABS(TRY_TO_DOUBLE(TO_VARCHAR({x}))) < CAST('inf' AS DOUBLE) "
        "THEN CAST({x} AS DOUBLE) END",
        date="CASE WHEN TRY_TO_TIMESTAMP_NTZ(TO_VARCHAR({x})) IS NOT NULL "
        "THEN CAST(CAST({x} AS TIMESTAMP_NTZ) AS DATE) END",
        time="CASE WHEN TRY_TO_TIMESTAMP_NTZ(TO_VARCHAR({x})) IS NOT NULL "
        "THEN CAST({x} AS TIMESTAMP_NTZ) END",
        text="TO_VARCHAR({x})",
        one_space=r"REGEXP_REPLACE({x}, '[\\s\u00a0]+', ' ')",
        join=_LATERAL,
        tells_case=True,
    ),
    "bigquery": Dialect(
        "bigquery",
        number="CASE WHEN ABS(SAFE_CAST({x} AS FLOAT64)) < CAST('inf' AS FLOAT64) "
        "THEN SAFE_CAST({x} AS FLOAT64) END",
        date="DATE(SAFE_CAST({x} AS DATETIME))",
        time="SAFE_CAST({x} AS DATETIME)",
        text="CAST({x} AS STRING)",
        one_space=r"REGEXP_REPLACE({x}, r'[\s\pZ]+', ' ')",
        join="CROSS JOIN UNNEST([STRUCT(\n{values}\n)]) AS v",
        most_characters=1_024_000,
    ),
    "spark": Dialect(
        "spark",
        number="CASE WHEN ABS(TRY_CAST({x} AS DOUBLE)) < CAST('inf' AS DOUBLE) "
        "THEN TRY_CAST({x} AS DOUBLE) END",
        date="TRY_CAST({x} AS DATE)",
        time="TRY_CAST({x} AS TIMESTAMP)",
        text="CAST({x} AS STRING)",
        one_space=r"REGEXP_REPLACE({x}, '[\\s\\p{{Z}}]+', ' ')",
        join=_LATERAL,
    ),
}
