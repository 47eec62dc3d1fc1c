"""A table that was read, as parts of a project file."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cartstudio.data import limits
from cartstudio.data.cells import MOMENT, TEXT
from cartstudio.data.table import Table, frame_of
from cartstudio.project.file.archive import Packer, Unpacker, array_of, require
from cartstudio.project.file.manifest import Categories, SavedTable


def pack_table(packer: Packer, folder: str, table: Table) -> SavedTable:
    """Categories are kept apart from their codes, as Parquet does not promise their order."""
    columns = {}
    categories = {}
    names = [pa.array([], TEXT)]
    for name, column in table.frame.items():
        packer.progress.check()
        if isinstance(column.dtype, pd.CategoricalDtype):
            columns[str(name)] = column.cat.codes.to_numpy(np.int32)
            names.append(pa.array(column.cat.categories, TEXT))
            categories[str(name)] = Categories(len(names[-1]), bool(column.cat.ordered))
        else:
            kind = {"M": "datetime64[us]", "m": "timedelta64[us]"}.get(column.dtype.kind, "float64")
            columns[str(name)] = column.to_numpy(kind)
    packer.put(f"{folder}/values", columns)
    chunks = [chunk for each in names for chunk in getattr(each, "chunks", [each])]
    packer.put(f"{folder}/categories", {"text": pa.chunked_array(chunks, TEXT)})
    packer.put(f"{folder}/row-numbers", {"row": table.row_numbers.astype(np.int32)})
    typed = {str(name): pa.array(text, TEXT) for name, text in table.originals.items()}
    packer.put(f"{folder}/as-typed", typed)
    return SavedTable(
        name=table.name,
        path=None if table.path is None else str(table.path),
        categories=categories,
        readings=dict(table.readings),
        notices=table.notices,
        options=table.options,
        found=table.found,
        sheets=table.sheets,
        pasted=table.pasted,
    )


def unpack_table(unpacker: Unpacker, folder: str, saved: SavedTable) -> Table:
    values = unpacker.table(f"{folder}/values")
    typed = unpacker.table(f"{folder}/as-typed")
    names = unpacker.table(f"{folder}/categories")["text"]
    row_numbers = array_of(unpacker.table(f"{folder}/row-numbers"), "row", np.int32)
    rows = len(row_numbers)
    limits.check_size(rows, values.num_columns)
    require(values.column_names == list(saved.readings), "a reading for each column")
    require(values.num_rows == rows and names.type == TEXT, "the table's shape")
    require("\0" not in (saved.path or ""), "the source's path")

    columns: dict[str, Any] = {}
    for name, reading in saved.readings.items():
        unpacker.progress.check()
        if reading.kind == "category":
            kept = saved.categories[name]
            require(0 <= kept.count <= len(names), "the categories")
            own = names[: kept.count]
            names = names[kept.count :]
            kind = pd.CategoricalDtype(pd.Index(pd.array(own, dtype="str")), kept.ordered)
            columns[name] = pd.Categorical.from_codes(array_of(values, name, np.int32), dtype=kind)
        elif reading.kind in ("date", "duration"):
            stored = MOMENT if reading.kind == "date" else pa.duration("us")
            require(values[name].type == stored, "dates and times")
            columns[name] = np.array(values[name].to_numpy())
        else:
            columns[name] = array_of(values, name, np.float64)
    require(set(typed.column_names) <= set(columns), "the cells as typed")
    require(all(each.type == TEXT and len(each) == rows for each in typed.columns), "their type")
    originals = {name: pd.array(typed[name], dtype="str") for name in typed.column_names}
    return Table(
        frame=frame_of(columns, rows),
        notices=saved.notices,
        name=saved.name,
        path=None if saved.path is None else Path(saved.path),
        row_numbers=row_numbers,
        readings=saved.readings,
        options=saved.options,
        found=saved.found,
        sheets=saved.sheets,
        originals=frame_of(originals, rows),
        pasted=saved.pasted,
    )
