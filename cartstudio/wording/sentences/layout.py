"""Where the table, its headings and its columns were found within a file."""

from cartstudio.messages import Some
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing, named, quoted, rows_named, some_named, some_quoted
from cartstudio.wording.sentences.template import Plural, Sentence


def _new_names(columns: Some) -> str:
    each = [
        _("column {number} is called {name}", number=str(number), name=named(name))
        for number, name in columns["first"]
    ]
    return listing(each, count=columns["count"])


SENTENCES: dict[str, Sentence] = {
    "finding": Sentence("Finding the table"),
    # Which table was read.
    "hidden_sheet": Sentence(
        "The hidden sheet {sheet} was read, as no visible sheet holds a table.", sheet=named
    ),
    "other_sheets": Sentence(
        "The sheet {sheet} was read; there is also a table on {others}.",
        sheet=named,
        others=some_named,
    ),
    "other_tables": Sentence(
        "{table} was read; the file also holds {others}.", table=quoted, others=some_quoted
    ),
    "other_files": Sentence(
        "{table} was read; the archive also holds {others}.", table=quoted, others=some_quoted
    ),
    # Translators: A button that opens another sheet or table of the file.
    "read_other": Sentence("Read {table}", table=quoted),
    "empty_file": Sentence("The file is empty."),
    "empty_sheet": Sentence("The sheet {sheet} is empty.", sheet=named),
    "file_without_rows": Sentence("The file has column names but no data rows."),
    "sheet_without_rows": Sentence(
        "The sheet {sheet} has column names but no data rows.", sheet=named
    ),
    # Its headings.
    "titles_left_out": Plural(
        "The table starts in row {row}, so {rows} above it was left out.",
        "The table starts in row {row}, so {rows} above it were left out.",
        row=str,
        rows=rows_named,
    ),
    "no_header": Sentence(
        "No header row was found, so row {row} is data and the columns are numbered.", row=str
    ),
    "use_as_header": Sentence("Use row {row} as the header", row=str),
    "header_past_the_end": Sentence(
        "Row {row} cannot be the header, as the last row is {last}.", row=str, last=str
    ),
    "more_headings": Plural(
        "The headings go on in {rows}, which was not read as data.",
        "The headings go on in {rows}, which were not read as data.",
        rows=rows_named,
    ),
    "repeated_names": Sentence("A column name is repeated, so {names}.", names=_new_names),
    "empty_names": Sentence("A column name is empty, so {names}.", names=_new_names),
    "no_such_column": Sentence("The file has no column called {column}."),
    # Its rows.
    "hidden_rows_left_out": Plural(
        "The sheet hides or filters away {count} row ({rows}), which was left out.",
        "The sheet hides or filters away {count} rows ({rows}), which were left out.",
        rows=rows_named,
    ),
    "hidden_rows_read": Plural(
        "The sheet hides or filters away {count} row ({rows}), which was read like the rest.",
        "The sheet hides or filters away {count} rows ({rows}), which were read like the rest.",
        rows=rows_named,
    ),
    "units_left_out": Plural(
        "{count} row of units or descriptions was left out ({rows}).",
        "{count} rows of units were left out ({rows}).",
        rows=rows_named,
    ),
    "headers_left_out": Plural(
        "{count} repeated header row was left out ({rows}).",
        "{count} repeated header rows were left out ({rows}).",
        rows=rows_named,
    ),
    "another_table_left_out": Plural(
        "{count} row of another table below was left out ({rows}).",
        "{count} rows of another table below were left out ({rows}).",
        rows=rows_named,
    ),
    "totals_left_out": Plural(
        "{count} totals row was left out ({rows}).",
        "{count} totals rows were left out ({rows}).",
        rows=rows_named,
    ),
    "notes_left_out": Plural(
        "{count} line of notes under the table was left out ({rows}).",
        "{count} lines of notes under the table were left out ({rows}).",
        rows=rows_named,
    ),
    "keep_as_data": Sentence("Keep as data"),
    "leave_hidden_rows_out": Sentence("Leave hidden rows out"),
}
