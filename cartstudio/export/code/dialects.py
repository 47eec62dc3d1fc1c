"""How each database is told to read a cell, and what it cannot take."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Dialect:
    """In the templates, {x} is a column or an expression."""

    sqlglot_name: str
    _: KW_ONLY
    text: str  # This casts a column of any type to text.
    number: str  # This casts text such as -12.5e3 to a double, and any other to NULL.
    # Joins some {values} to each row as {name}. Without it they go in a subquery.
    join: str | None
    floor: str = "FLOOR({x})"
    collation: str = ""  # This makes a text's case count, where it otherwise would not.
    most_levels: int = 20  # CASE may be nested this deep.
    most_characters: int | None = None
    tells_case: bool = False  # This says whether "Age" and "age" can be two columns.
    name_bytes: int | None = None  # A longer name is silently cut to this.


@dataclass(frozen=True, kw_only=True)
class AnyTypeDialect(Dialect):
    """A database that the tests run, so that its SQL can be trusted to parse raw text."""

    one_space: str  # This turns each run of white space into one space.
    stored: str  # This gives a column of a numeric type as a finite double, and any other as NULL.


@dataclass(frozen=True, kw_only=True)
class TypedDialect(Dialect):
    """A database that the tests cannot run, which gets plain SQL on typed columns."""

    double: str  # This is the name of the type.
    timestamp: str  # This is the name of the type for a date and time with no zone.
    elapsed: str  # This counts each {unit} from {start} to {end}, which are both of one {type}.
    date_part: str = "EXTRACT({part} FROM {x})"
    has_nan: bool = True  # A database that has NaN has infinity too.


def _replacing_spaces() -> str:
    """SQLite has no regular expressions. This shortens runs of up to eight."""
    text = "{x}"
    for code in (9, 10, 13, 160):
        text = f"REPLACE({text}, CHAR({code}), ' ')"
    for _ in range(3):
        text = f"REPLACE({text}, '  ', ' ')"
    return text


_LATERAL = "CROSS JOIN LATERAL (\n  SELECT\n{values}\n) AS {name}"
# The exponent is kept below 300, as PostgreSQL stops the whole query at an overflow.
_NUMBER = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-2]?[0-9]?[0-9])?$"

SPOKEN: dict[str, AnyTypeDialect | TypedDialect] = {
    "sqlite": AnyTypeDialect(
        "sqlite",
        text="CAST({x} AS TEXT) COLLATE BINARY",
        one_space=_replacing_spaces(),
        stored="CASE WHEN TYPEOF({x}) IN ('integer', 'real') AND ABS(CAST({x} AS REAL)) < 9e999 "
        "THEN CAST({x} AS REAL) END",
        # Comparing with a cast converts text only if the whole of it is a number.
        number="CASE WHEN CAST({x} AS NUMERIC) = {x} AND ABS(CAST({x} AS REAL)) < 9e999 "
        "THEN CAST({x} AS REAL) END",
        join=None,
        # SQLite may be built without FLOOR.
        floor="(CAST({x} AS INTEGER) - ({x} < CAST({x} AS INTEGER)))",
        most_levels=13,  # Before version 3.46 the parser's stack holds 100 entries.
    ),
    "postgres": AnyTypeDialect(
        "postgres",
        text="CAST({x} AS TEXT)",
        one_space=r"REGEXP_REPLACE({x}, '[\s\u00a0]+', ' ', 'g')",
        stored="CASE WHEN CAST(PG_TYPEOF({x}) AS TEXT) = 'money' "
        "THEN CAST(CAST(CAST(CAST({x} AS TEXT) AS MONEY) AS NUMERIC) AS DOUBLE PRECISION) "
        "WHEN CAST(PG_TYPEOF({x}) AS TEXT) ~ '^(smallint|integer|bigint|numeric|real|double.*)$' "
        "AND CAST({x} AS TEXT) ~ '[0-9]' THEN CAST(CAST({x} AS TEXT) AS DOUBLE PRECISION) END",
        number=f"CASE WHEN {{x}} ~ '{_NUMBER}' THEN CAST({{x}} AS DOUBLE PRECISION) END",
        # OFFSET keeps the planner from working a value out again wherever it is used.
        join="CROSS JOIN LATERAL (\n  SELECT\n{values}\n  OFFSET 0\n) AS {name}",
        tells_case=True,
        name_bytes=63,
    ),
    "duckdb": AnyTypeDialect(
        "duckdb",
        text="CAST({x} AS VARCHAR)",
        one_space=r"REGEXP_REPLACE({x}, '[\s\pZ]+', ' ', 'g')",
        stored="CASE WHEN REGEXP_MATCHES(TYPEOF({x}), '^([A-Z]*INT$|U?INTEG|DOUB|FLOAT|DECIM)') "
        "AND ISFINITE(TRY_CAST({x} AS DOUBLE)) THEN TRY_CAST({x} AS DOUBLE) END",
        number="CASE WHEN ISFINITE(TRY_CAST({x} AS DOUBLE)) THEN TRY_CAST({x} AS DOUBLE) END",
        join=_LATERAL,
    ),
    "spark": AnyTypeDialect(
        "spark",
        text="CAST({x} AS STRING)",
        one_space=r"REGEXP_REPLACE({x}, '[\\s\\p{{Z}}]+', ' ')",
        stored="CASE WHEN TYPEOF({x}) RLIKE '^([a-z]*int$|double|float|decimal)' "
        "AND CAST({x} AS STRING) RLIKE '[0-9]' THEN TRY_CAST(CAST({x} AS STRING) AS DOUBLE) END",
        number=f"CASE WHEN {{x}} RLIKE '{_NUMBER}' THEN TRY_CAST({{x}} AS DOUBLE) END",
        join=_LATERAL,
    ),
    "sqlserver": TypedDialect(
        "tsql",
        text="CAST({x} AS NVARCHAR(4000))",
        number="TRY_CAST({x} AS DOUBLE PRECISION)",
        double="DOUBLE PRECISION",
        timestamp="DATETIME2",
        elapsed="DATEDIFF_BIG({unit}, {start}, {end})",
        date_part="DATEPART({part}, {x})",
        has_nan=False,
        join="CROSS APPLY (\n  SELECT\n{values}\n) AS {name}",
        collation=" COLLATE Latin1_General_100_BIN2",
        most_levels=10,
    ),
    "snowflake": TypedDialect(
        "snowflake",
        text="CAST({x} AS VARCHAR)",
        number="TRY_CAST(CAST({x} AS VARCHAR) AS DOUBLE)",  # TRY_CAST takes only text.
        double="DOUBLE",
        timestamp="TIMESTAMP_NTZ",
        elapsed="DATEDIFF({unit}, {start}, {end})",
        join=_LATERAL,
        tells_case=True,
    ),
    "bigquery": TypedDialect(
        "bigquery",
        text="CAST({x} AS STRING)",
        number="SAFE_CAST(CAST({x} AS STRING) AS FLOAT64)",  # A BOOL has no cast to FLOAT64.
        double="FLOAT64",
        timestamp="DATETIME",
        elapsed="{type}_DIFF({end}, {start}, {unit})",
        join="CROSS JOIN UNNEST([STRUCT(\n{values}\n)]) AS {name}",
        most_characters=1_024_000,
    ),
}
