"""Stored times whose zone Arrow cannot find on this computer."""

from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data.table import ImportOptions
from cartstudio.notices import Notice


def with_known_zones(table: pa.Table) -> tuple[pa.Table, list[Notice[ImportOptions]]]:
    """Looks up in Python's list the zones that Arrow lacks. Times in any other stay in UTC."""
    notices: list[Notice[ImportOptions]] = []
    for at, field in enumerate(table.schema):
        kind = _without_unknown_zones(field.type)
        if kind == field.type:
            continue
        times = table[at].cast(kind)
        if name := getattr(field.type, "tz", None):
            try:
                local = times.to_pandas().dt.tz_localize("UTC").dt.tz_convert(ZoneInfo(name))
                times = pa.array(local.dt.tz_localize(None))
            except (KeyError, ValueError, OSError):
                facts = {"zone": name, "name": field.name}
                notices.append(Notice("reading.unknown_time_zone", facts=facts))
        table = table.set_column(at, field.name, times)
    return table, notices


def _without_unknown_zones(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([each.with_type(_without_unknown_zones(each.type)) for each in kind])
    if pa.types.is_map(kind):
        return pa.map_(*map(_without_unknown_zones, (kind.key_type, kind.item_type)))
    if pa.types.is_nested(kind) and hasattr(kind, "value_type"):
        inner = _without_unknown_zones(kind.value_type)
        return kind if inner == kind.value_type else pa.large_list(inner)
    if getattr(kind, "tz", None):
        try:
            pc.local_timestamp(pa.array([0], kind))
        except pa.ArrowInvalid:
            return pa.timestamp(kind.unit)
    return kind
