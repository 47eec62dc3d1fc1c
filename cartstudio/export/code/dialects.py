"""How each database is told to take a cell of any type, and what it cannot take."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    """The templates, in which {x} is a column or a text, are what `value_steps.py` starts from."""

    sqlglot_name: str
    text: str  # a column of any type as text; a date as 2024-12-31 23:59:59
    one_space: str  # text with each run of white space as one space
    stored: str  # a column of a numeric type as a finite double, and any other as NULL
    number: str  # text such as -12.5e3 as a finite double, and any other as NULL
    # Joins some {values} to each row as {name}. Without it they go in a subquery.
    join: str | None
    floor: str = "FLOOR({x})"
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


_LATERAL = "CROSS JOIN LATERAL (\n  SELECT\n{values}\n) AS {name}"
# The exponent is kept below 300, as PostgreSQL stops the whole query at an overflow.
_NUMBER = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-2]?[0-9]?[0-9])?$"

SPOKEN = {
    "sqlite": Dialect(
        "sqlite",
        text="CAST({x} AS TEXT) COLLATE BINARY",
        one_space=_replacing_spaces("CHAR"),
        stored="CASE WHEN TYPEOF({x}) IN ('integer', 'real') AND ABS(CAST({x} AS REAL)) < 9e999 "
        "THEN CAST({x} AS REAL) END",
        # Comparing with a cast converts text only if the whole of it is a number.
        number="CASE WHEN CAST({x} AS NUMERIC) = {x} AND ABS(CAST({x} AS REAL)) < 9e999 "
        "THEN CAST({x} AS REAL) END",
        join=None,
        floor="(CAST({x} AS INTEGER) - ({x} < CAST({x} AS INTEGER)))",  # FLOOR is an option
        most_levels=13,  # before version 3.46 the parser's stack holds 100 entries
    ),
    "postgres": Dialect(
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
    ),
    "sqlserver": Dialect(
        "tsql",
        text="CONVERT(NVARCHAR(4000), {x}, 121) COLLATE Latin1_General_100_BIN2",
        one_space=_replacing_spaces("NCHAR"),
        stored="CASE WHEN SQL_VARIANT_PROPERTY(TRY_CAST({x} AS SQL_VARIANT), 'BaseType') IN "
        "('tinyint', 'smallint', 'int', 'bigint', 'decimal', 'numeric', 'real', 'float', 'money', "
        "'smallmoney') THEN TRY_CAST(TRY_CAST({x} AS SQL_VARIANT) AS FLOAT) END",
        number="CASE WHEN {x} LIKE '%[0-9]%' THEN TRY_CAST({x} AS FLOAT) END",
        join="CROSS APPLY (\n  SELECT\n{values}\n) AS {name}",
        most_levels=10,
    ),
    "duckdb": Dialect(
        "duckdb",
        text="CAST({x} AS VARCHAR)",
        one_space=r"REGEXP_REPLACE({x}, '[\s\pZ]+', ' ', 'g')",
        stored="CASE WHEN REGEXP_MATCHES(TYPEOF({x}), '^([A-Z]*INT$|U?INTEG|DOUB|FLOAT|DECIM)') "
        "AND ISFINITE(TRY_CAST({x} AS DOUBLE)) THEN TRY_CAST({x} AS DOUBLE) END",
        number="CASE WHEN ISFINITE(TRY_CAST({x} AS DOUBLE)) THEN TRY_CAST({x} AS DOUBLE) END",
        join=_LATERAL,
    ),
    "snowflake": Dialect(
        "snowflake",
        text="TO_VARCHAR({x})",
        one_space=r"REGEXP_REPLACE({x}, '[\\s\u00a0]+', ' ')",
        stored="CASE WHEN ABS(AS_DOUBLE(TO_VARIANT({x}))) < CAST('inf' AS DOUBLE) "
        "THEN AS_DOUBLE(TO_VARIANT({x})) END",
        number="CASE WHEN ABS(TRY_TO_DOUBLE({x})) < CAST('inf' AS DOUBLE) "
        "THEN TRY_TO_DOUBLE({x}) END",
        join=_LATERAL,
        tells_case=True,
    ),
    "bigquery": Dialect(
        "bigquery",
        text="CAST({x} AS STRING)",
        one_space=r"REGEXP_REPLACE({x}, r'[\s\pZ]+', ' ')",
        # In JSON, text and dates are in quotes, and so no number.
        stored="SAFE_CAST(TO_JSON_STRING({x}) AS FLOAT64)",
        number="CASE WHEN ABS(SAFE_CAST({x} AS FLOAT64)) < CAST('inf' AS FLOAT64) "
        "THEN SAFE_CAST({x} AS FLOAT64) END",
        join="CROSS JOIN UNNEST([STRUCT(\n{values}\n)]) AS {name}",
        most_characters=1_024_000,
    ),
    "spark": Dialect(
        "spark",
        text="CAST({x} AS STRING)",
        one_space=r"REGEXP_REPLACE({x}, '[\\s\\p{{Z}}]+', ' ')",
        stored="CASE WHEN TYPEOF({x}) RLIKE '^([a-z]*int$|double|float|decimal)' "
        "AND CAST({x} AS STRING) RLIKE '[0-9]' THEN TRY_CAST(CAST({x} AS STRING) AS DOUBLE) END",
        number=f"CASE WHEN {{x}} RLIKE '{_NUMBER}' THEN TRY_CAST({{x}} AS DOUBLE) END",
        join=_LATERAL,
    ),
}
