"""Random files of every format: `python -m tests.data.readers.damage SECONDS` for a long run.

After the seconds may come the first seed, and then the formats to try.
"""

import bz2
import gzip
import io
import lzma
import re
import sys
import tempfile
import time
import warnings
import zipfile
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from datetime import time as clock
from decimal import Decimal
from html import escape
from itertools import count
from pathlib import Path
from random import Random

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat

from cartstudio import CartStudioError
from cartstudio.data.checks.proposed_target import propose_targets
from cartstudio.data.table import ImportOptions
from tests.data.helpers import TYPED, check_up
from tests.data.readers.jumbles import cell, exercise
from tests.project.file.damage import with_part

ODD_NUMBERS = [0.0, -0.0, 1.0, 2.0, 999.0, -9.0, 0.1, 45385.0, 1e300, 5e-324, 1e14, None]
ODD_TOKENS = [b"0", b"-1", b"2", b"999", b"70000", b"99999999999", b"1e999", b"", b"x", b"'", b"{"]
ARROW_VALUES = {
    pa.int8(): [-128, 0, 1],
    pa.uint64(): [0, 7, 2**64 - 1],
    pa.float16(): [0.5, 1.0],
    pa.float32(): [0.7, float("inf"), float("nan")],
    pa.bool_(): [True, False],
    pa.decimal128(38, 10): [Decimal("0.1"), Decimal("-1e20")],
    pa.date32(): [date(1, 1, 1), date(2024, 4, 3), date(9999, 12, 31)],
    pa.timestamp("ms"): [0, 253 * 10**12, -62 * 10**12],
    pa.timestamp("ns", "Asia/Tokyo"): [datetime(2024, 4, 3, 23, tzinfo=UTC), 1],
    pa.time64("ns"): [clock(0), clock(23, 59, 59), 1],
    pa.duration("ns"): [timedelta(hours=30), -1],
    pa.duration("s"): [5, 2**60],
    pa.binary(): [b"a", b"\xff"],
    pa.list_(pa.int64()): [[], [1, None]],
    pa.struct([("a", pa.string())]): [{"a": "b"}],
    pa.null(): [None],
}


def jumbled_frame(random):
    rows = random.choice([1, 4, 30])
    texts = [cell(random).replace("\0", "") for _ in range(4)]
    pools = {"size": [1.5, 2.25, 7.0], "kind": ["left", "right"], "text": texts}
    pools["code"] = [1.0, *random.sample(ODD_NUMBERS, 3)]
    frame = pd.DataFrame({name: random.choices(pool, k=rows) for name, pool in pools.items()})
    return frame.astype({"code": float})


def _parquet(frame, path, random):
    table = pa.Table.from_pandas(frame.astype({"kind": "category"}))
    for kind in random.sample(list(ARROW_VALUES), 2):
        pool = ARROW_VALUES[kind]
        values = [pool[0], *random.choices([*pool, None], k=len(frame) - 1)]
        table = table.append_column(cell(random), pa.array(values, kind))
    compression = random.choice(["none", "snappy", "zstd"])
    pyarrow.parquet.write_table(table, path, random.choice([3, 100]), compression=compression)


def _labelled(write, **options):
    def written(frame, path, random):
        labels = {
            code: random.choice(["Yes", "No", "Refused", "7", " "]) for code in (0, 1, 2, 999)
        }
        write(frame, path, variable_value_labels={"code": labels}, **options)

    return written


def _arff(frame, path, random):
    kinds = {"size": "real", "kind": "{left,right}", "text": "string", "code": "numeric"}
    head = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    rows = frame.to_csv(index=False, header=False, na_rep="?", lineterminator="\n")
    path.write_bytes(f"@relation r\n{head}@data\n{rows}{{0 2, 1 right}}\n".encode())


def _web_page(frame, path, random):
    spans = ["<td>"] * 20 + ['<td colspan="2">', '<td rowspan="3">']
    page = re.sub("<td>", lambda _: random.choice(spans), frame.to_html(index=False))
    path.write_bytes(page.encode())


def _excel_xml(frame, path, random):
    def written(value):
        kind = "String" if isinstance(value, str) else "Number"
        kind = random.choice([kind] * 20 + ["Boolean", "DateTime"])
        place = random.choice([""] * 20 + [' ss:Index="3"', ' ss:MergeDown="1"'])
        return f'<Cell{place}><Data ss:Type="{kind}">{escape(str(value))}</Data></Cell>'

    rows = "".join(f"<Row>{''.join(map(written, row))}</Row>" for row in [frame, *frame.values])
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    path.write_bytes(
        f'<?xml version="1.0"?><Workbook xmlns={space} xmlns:ss={space}><Worksheet ss:Name="A">'
        f"<Table>{rows}</Table></Worksheet></Workbook>".encode()
    )


def _packed(compress):
    return lambda frame, path, _: path.write_bytes(compress(frame.to_csv(index=False).encode()))


def _zipped(frame, path, random):
    with zipfile.ZipFile(path, "w", random.choice([0, 8, 12, 14])) as archive:
        for name in random.sample(["a.csv", "b/a.csv", "read me.txt", "é.tsv"], 2):
            archive.writestr(zipfile.ZipInfo(name), frame.to_csv(index=False), archive.compression)


def _sample(name):
    return lambda _, path, __: path.write_bytes((TYPED / name).read_bytes())


IN_PROCESS = {
    "parquet": _parquet,
    "arff": _arff,
    "html": _web_page,
    "xml": _excel_xml,
    "zip": _zipped,
    "gz": _packed(gzip.compress),
    "bz2": _packed(bz2.compress),
    "xz": _packed(lzma.compress),
}
IN_CHILD = {
    "sav": _labelled(pyreadstat.write_sav, row_compress=True),
    "zsav": _labelled(pyreadstat.write_sav, compress=True),
    "dta": _labelled(pyreadstat.write_dta),
    "xpt": lambda frame, path, _: pyreadstat.write_xport(frame, path),
    "sas7bdat": lambda frame, path, _: pyreadstat.write_sas7bdat(frame, path),
    "xlsx": lambda frame, path, _: frame.to_excel(path, index=False, engine="xlsxwriter"),
    "xls": _sample("excel_97.xls"),
    "ods": _sample("opendocument.ods"),
}
WRITERS = IN_PROCESS | IN_CHILD


def damaged(raw, random):
    if raw.startswith(b"PK") and random.random() < 0.6:
        parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
        (part,) = random.choices(parts, [each.file_size**0.5 for each in parts])
        return with_part(raw, part.filename, lambda old: damaged(old, random))
    at = random.randrange(len(raw))
    span = random.choice([1, 4, 40])
    tokens = list(re.finditer(rb"\w+", raw))
    match random.randrange(6):
        case 0:
            return raw[:at]
        case 1:
            return raw[:at] + random.choice([b"\0", b"\xff"]) * span + raw[at + span :]
        case 2:
            return raw[: at + span] + raw[at:]
        case 3 if tokens:
            start, end = random.choice(tokens).span()
            return raw[:start] + random.choice([*ODD_TOKENS, random.choice(tokens)[0]]) + raw[end:]
    changed = bytearray(raw)
    filled = [place for place, byte in enumerate(raw) if byte not in b"\0 "] or [at]
    for place in random.choices(filled, k=random.randint(1, 3)):
        changed[place] = random.randrange(256)
    return bytes(changed)


def made(folder, suffix, seed):
    """Two files in three are damaged."""
    random = Random(f"{suffix} {seed}")
    path = Path(folder, f"table.{suffix}")
    WRITERS[suffix](jumbled_frame(random), path, random)
    if seed % 3:
        path.write_bytes(damaged(path.read_bytes(), random))
    return path


def outcome(folder, suffix, seed):
    """Anything but these two is an exception."""
    path = made(folder, suffix, seed)
    result = "refused"
    try:
        table = exercise(path, ImportOptions(), Random(seed))
        result = "read"
        check_up(table.frame, next(iter(propose_targets(table.frame)), None))
    except CartStudioError:
        pass
    return result


if __name__ == "__main__":
    warnings.simplefilter("error")
    outcomes = {suffix: Counter() for suffix in sys.argv[3:] or WRITERS}
    end = time.monotonic() + float(sys.argv[1])
    with tempfile.TemporaryDirectory() as name:
        for seed in count(int(sys.argv[2]) if sys.argv[2:] else 0):
            if time.monotonic() > end:
                break
            for suffix, counts in outcomes.items():
                try:
                    counts[outcome(name, suffix, seed)] += 1
                except Exception as error:
                    counts["failed"] += 1
                    print(f"{suffix}, seed {seed}: {error!r}", flush=True)
    print({suffix: dict(counts) for suffix, counts in outcomes.items()})
    sys.exit(any(counts["failed"] for counts in outcomes.values()))
