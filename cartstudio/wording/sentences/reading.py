"""What was met while a file's format was read."""

from cartstudio.messages import Some
from cartstudio.wording.catalogue import _
from cartstudio.wording.encodings import encoding_name
from cartstudio.wording.lists import listing, named, quoted, rows_named, some_named, some_quoted
from cartstudio.wording.numbers import decimal, with_decimal_mark
from cartstudio.wording.sentences.template import Plural, Sentence


def _gigabytes(size: int) -> str:
    return decimal(size / 1e9, 1)


def _limit_in_gigabytes(size: int) -> str:
    return with_decimal_mark(f"{size / 1e9:g}")


def _places(columns: Some) -> str:
    each = [
        # Translators: Where some cells are, as in: “Price” in rows 4 and 9.
        _("{column} in {rows}", column=named(name), rows=rows_named(rows))
        for name, rows in columns["first"]
    ]
    return listing(each, count=columns["count"])


SENTENCES: dict[str, Sentence] = {
    # Stages of the work.
    "unpacking": Sentence("Unpacking the file"),
    "the_file": Sentence("Reading the file"),
    "the_sheet": Sentence("Reading the sheet {sheet}", sheet=named),
    "the_cells": Sentence("Reading the cells"),
    "reader_did_not_start": Sentence(
        "The part of CART Studio that reads such files did not start; install it again."
    ),
    # Pasted cells.
    "nothing_pasted": Sentence("There are no cells to paste; copy a table first."),
    "paste_again": Sentence(
        "These cells were pasted, so paste them again to read them another way."
    ),
    # Limits.
    "too_many_columns": Plural(
        "The table has more than {count} column, which is the most that can be opened.",
        "The table has more than {count} columns, which is the most that can be opened.",
    ),
    "too_many_rows": Plural(
        "The table has more than {count} row, which is the most that can be opened.",
        "The table has more than {count} rows, which is the most that can be opened.",
    ),
    "too_many_cells": Plural(
        "The table has more than {count} cell, which is the most that can be opened.",
        "The table has more than {count} cells, which is the most that can be opened.",
    ),
    "file_too_large": Sentence(
        "The file is {size} GB, and the most that can be opened is {most} GB.",
        size=_gigabytes,
        most=_limit_in_gigabytes,
    ),
    "workbook_too_large": Sentence(
        "Unpacked, the workbook is {size} GB, and the most that can be opened is {most} GB.",
        size=_gigabytes,
        most=_limit_in_gigabytes,
    ),
    "unpacked_too_large": Sentence(
        "Unpacked, the file is over {most} GB, which is the most that can be opened from an "
        "archive; unpack it first.",
        most=_limit_in_gigabytes,
    ),
    # Files that are no tables.
    "is_pdf": Sentence("The file is a PDF document, not a table."),
    "is_picture": Sentence("The file is a picture, not a table."),
    "is_compressed": Sentence("The file is a compressed archive, not a table."),
    "is_database": Sentence("The file is a database, not a table."),
    "is_document": Sentence("The file is a zip archive or a document, not a table."),
    "is_feather": Sentence("Feather files cannot be opened; save the table as Parquet."),
    "is_markup": Sentence(
        "The file is a web page or XML, not a table; open it in a spreadsheet and save it as xlsx "
        "or CSV."
    ),
    "is_json": Sentence(
        "The file is JSON, not a table; open it in a spreadsheet and save it as xlsx or CSV."
    ),
    "is_web_archive": Sentence(
        "The file is a web archive, not a table; open it in a spreadsheet and save it as xlsx or "
        "CSV."
    ),
    "is_rich_text": Sentence(
        "The file is a text document, not a table; open it in a spreadsheet and save it as xlsx "
        "or CSV."
    ),
    "is_binary": Sentence("The file is not a table: it holds neither text nor a workbook."),
    "endless_line": Sentence("The file is not a table: it has a line of millions of letters."),
    # Archives.
    "archive_damaged": Sentence("The compressed file is damaged or cut short."),
    "archive_protected": Sentence(
        "The archive is protected by a password or packed in an unusual way; unpack it and open "
        "the table itself."
    ),
    "archive_without_table": Sentence("The file is an archive of other things, not a table."),
    "archive_in_archive": Sentence("The archive holds another archive; unpack it first."),
    "not_in_archive": Sentence(
        "The archive has no table called {name}; it has {tables}.", name=quoted, tables=some_quoted
    ),
    # Text encodings.
    "no_such_encoding": Sentence("There is no text encoding called {name}.", name=quoted),
    "cut_within_letter": Sentence("The file is cut short in the middle of a letter."),
    "line_in_other_encoding": Sentence(
        "Line {line} is not {encoding} text; choose the file's encoding in the import options, or "
        "save it again as CSV UTF-8.",
        line=str,
        encoding=encoding_name,
    ),
    "in_other_encoding": Sentence(
        "The file's text is in another encoding; choose it in the import options."
    ),
    "encoding_guessed": Sentence(
        "The file does not say which text encoding it uses; {encoding} is a guess, and can be "
        "changed in the import options.",
        encoding=encoding_name,
    ),
    "encoding_guessed_with_example": Sentence(
        "The file does not say which text encoding it uses; {encoding} is a guess, which gives "
        "{example}, and can be changed in the import options.",
        encoding=encoding_name,
        example=quoted,
    ),
    "use_encoding": Sentence("Read as {encoding}", encoding=encoding_name),
    # Separated text.
    "unusable_separator": Sentence("{separator} cannot be used as a separator.", separator=quoted),
    "quotation_never_closed": Sentence(
        "A quotation mark in row {row} is never closed, so the file is cut short or the mark is a "
        "slip.",
        row=str,
    ),
    "longer_than_header": Plural(
        "Line {line} has {count} field where the header has {usual}, perhaps because a value has "
        "the separator in it and no quotes around it.",
        "Line {line} has {count} fields where the header has {usual}, perhaps because a value has "
        "the separator in it and no quotes around it.",
        line=str,
    ),
    "longer_than_others": Plural(
        "Line {line} has {count} field where the other lines have {usual}, perhaps because a "
        "value has the separator in it and no quotes around it.",
        "Line {line} has {count} fields where the other lines have {usual}, perhaps because a "
        "value has the separator in it and no quotes around it.",
        line=str,
    ),
    "cut_within_row": Sentence(
        "The file may be cut short: it stops in the middle of {rows}, whose missing fields were "
        "read as blanks.",
        rows=rows_named,
    ),
    "short_rows": Sentence(
        "Fields missing from the end of {rows} were read as blanks.", rows=rows_named
    ),
    "long_rows": Sentence(
        "An extra, empty field was ignored at the end of {rows}.", rows=rows_named
    ),
    "rows_in_a_cell": Sentence(
        "A cell in {rows} holds what look like whole rows of the table, so a quotation mark there "
        "may be a slip.",
        rows=rows_named,
    ),
    "zero_bytes": Sentence(
        "The file is damaged or is not a table: part of it holds zero bytes in place of text, as "
        "after a copy that failed."
    ),
    # Workbooks.
    "not_a_workbook": Sentence("The file is damaged, cut short or not a workbook."),
    "workbook_damaged": Sentence("The workbook is damaged or cut short."),
    "workbook_protected": Sentence(
        "The workbook is protected by a password; save a copy without one and open that."
    ),
    "no_sheet_of_cells": Sentence("The workbook has no sheet of cells."),
    "not_in_workbook": Sentence(
        "The workbook has no sheet called {name}; it has {sheets}.", name=quoted, sheets=some_named
    ),
    "sparse_workbook": Sentence(
        "The workbook is damaged, or a sheet spans far more cells than it fills; delete the stray "
        "cell far below or right of the table (Ctrl+End goes there)."
    ),
    "sparse_sheet": Sentence(
        "The sheet {sheet} spans far more cells than it fills; delete the stray cell far below or "
        "right of the table (Ctrl+End goes there).",
        sheet=named,
    ),
    "formulas_without_results": Sentence(
        "The workbook has formulas that were never worked out, the first in cell {address}; they "
        "read as blanks until it is saved from a spreadsheet."
    ),
    "error_cells": Plural(
        "{count} error cell ({errors}) was read as blank: {places}.",
        "{count} error cells ({errors}) were read as blank: {places}.",
        errors=", ".join,
        places=_places,
    ),
    # Web pages and XML.
    "markup_without_table": Sentence("The file is a web page or XML with no table in it."),
    "not_in_markup": Sentence(
        "The file has no sheet called {name}; it has {sheets}.", name=quoted, sheets=some_named
    ),
    "sparse_table": Sentence("The table spans far more cells than it fills."),
    "own_entities": Sentence("The XML file defines entities of its own, so it is not opened."),
    "page_cut_short": Sentence("The web page is cut short in the middle of its table."),
    "table_never_ends": Sentence("The web page may be cut short, as its table has no end."),
    "footnote_marks": Plural(
        "{count} footnote mark was left out of the cells.",
        "{count} footnote marks were left out of the cells.",
    ),
    # Parquet, ARFF and the files of statistics programs.
    # Translators: The format is a name, such as Parquet or SPSS.
    "damaged": Sentence("The {format} file is damaged or cut short."),
    "impossible_time": Sentence("The file is damaged: it holds a time beyond any calendar."),
    "zeroed_rows": Sentence(
        "The file may be damaged: there are only zeros and blanks in {rows}, as after a copy that "
        "failed.",
        rows=rows_named,
    ),
    "unknown_time_zone": Sentence(
        "This computer does not know the time zone {zone}, so {name} was read in universal time "
        "(UTC).",
        zone=quoted,
        name=named,
    ),
    "catalog_damaged": Sentence(
        "A SAS catalog (.sas7bcat) is damaged or empty, so its labels are missing."
    ),
    "date_format_misfit": Sentence(
        "{name} does not fit its date format, {pattern}, so it was read by its cells alone.",
        name=named,
        pattern=quoted,
    ),
    "attributes_misfit": Plural(
        "Line {line} does not fit the file's {count} attribute.",
        "Line {line} does not fit the file's {count} attributes.",
        line=str,
    ),
}
