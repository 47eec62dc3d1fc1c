"""What a file says about its columns is obeyed: weights, date formats, labels and time zones."""

import gzip
import struct
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest

from cartstudio import read_table
from cartstudio.data.matching import read_like
from cartstudio.data.readers import time_zones
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.training_data import training_data
from tests.data.helpers import READING, said, values
from tests.project.projects import project_from

# The format $A labels "1" and "2" as Male and Female, and Q1F labels 1 and 2 as North and South.
CATALOG = gzip.decompress((READING / "formats.sas7bcat.gz").read_bytes())


def trained(path, target, **settings):
    data, findings = training_data(read_table(path).frame, target, Settings(**settings), {})
    return data, " ".join(map(str, findings))


def weighted_sav(path, **columns):
    """Weighted by its first column."""
    pyreadstat.write_sav(pd.DataFrame(columns), path)
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, 76, 1)
    path.write_bytes(content)
    return path


def test_weight_by_on_the_titanic_table(shared):
    data, _ = trained(shared / "faults-2.0/reading/weight_by_counts.sav", "Survived")
    assert len(data.labelled) == 2201


def test_weight_by_on_a_frequency_table_gives_counts_under_any_name(tmp_path):
    lines = {"a": [1, 1, 2, 2] * 2, "b": [1] * 4 + [2] * 4, "y": [0, 1] * 4}
    path = weighted_sav(tmp_path / "t.sav", v9=[10, 20, 30, np.nan, 50, 0, -1, 80], **lines)
    data, findings = trained(path, "y")
    assert (data.roles.counts, data.roles.weights, len(data.labelled)) == ("v9", None, 190)
    assert "2 lines with no count were left out" in findings
    assert trained(path, "y", counts=None)[0].roles.weights == "v9"


def test_a_surveys_whole_weights_are_not_counts(tmp_path):
    w, x, y = np.random.default_rng(0).integers([900, 0, 0], [3000, 50, 2], (200, 3)).T
    data, _ = trained(weighted_sav(tmp_path / "t.sav", w=w, x=x, y=y), "y")
    assert (data.roles.weights, len(data.labelled)) == ("w", 200)


def test_a_blank_weight_leaves_its_row_out():
    project = project_from(READING / "blank_weight.sav", "y")
    assert project.growth.model.data.labelled.tolist() == list(range(3, 500))
    assert "3 rows whose weight is blank" in " ".join(map(str, project.source.remarks))


def test_arff_weights(read):
    data, _ = trained(READING / "weights_dense.arff", "c")
    assert data.weights.tolist() == pytest.approx([0.5, 1, 1.5] * 10)
    table = read(
        "@relation r\n@attribute x real\n@attribute y {a,'{3}'}\n@data\n"
        "1,a, { 0.5 } % note\n2,'{3}'\n{0 7}, {2e1}\n{0 8} % note\n{},{4}\n"
    )
    assert values(table, "Row weight") == [0.5, 1, 20, 1, 4]
    assert values(table, "x") == [1, 2, 7, 8, 0]
    assert values(table, "y") == ["a", "{3}", "a", "a", "a"]


def test_arff_dates():
    table = read_table(READING / "date_format.arff")
    assert table.frame.loc[1, ["d", "m"]].tolist() == [
        *pd.to_datetime(["2019-02-02", "2019-02-01"])
    ]
    assert not table.notices


def arff_date(pattern, text):
    return f'@relation r\n@attribute d date "{pattern}"\n@attribute n real\n@data\n"{text}",1\n?,2'


@pytest.mark.parametrize(
    ("pattern", "text", "meant"),
    [
        ("MM/dd/yy", "03/04/55", pd.Timestamp("1955-03-04")),
        ("yyyyddMM", "20190304", pd.Timestamp("2019-04-03")),
        ("yy-MMM-d h:mm a", "19-Mar-4 1:05 PM", pd.Timestamp("2019-03-04 13:05")),
        ("yyyy-MM-dd'T'HH:mm:ssZ", "2019-03-04T10:00:00+0200", pd.Timestamp("2019-03-04 10:00")),
        ("yyyy", "2019", pd.Timestamp("2019-01-01")),
        ("mm:ss", "12:30", pd.Timedelta(seconds=750)),
    ],
)
def test_arff_date_formats(read, pattern, text, meant):
    assert values(read(arff_date(pattern, text)), "d") == [meant, None]


def test_an_arff_date_that_does_not_fit_is_pointed_out(read):
    assert "does not fit its date format" in said(read(arff_date("MM/dd/yyyy", "31/01/2019")))


@pytest.fixture
def sas(tmp_path):
    frame = pd.DataFrame({"sex": ["1", "2"] * 5, "area": [1, 2] * 5})
    formats = {"sex": "$A8.", "area": "q1f10.2"}
    pyreadstat.write_sas7bdat(frame, tmp_path / "t.sas7bdat", variable_format=formats)
    return tmp_path / "t.sas7bdat"


def first_row(path):
    return read_table(path).frame.iloc[0].tolist()


def test_sas_formats_with_a_width(sas, save):
    unlabelled = read_table(sas)
    save(CATALOG, "FORMATS.sas7bcat")
    assert first_row(sas) == ["Male", "North"]
    assert first_row(save(gzip.compress(sas.read_bytes()), "t.sas7bdat.gz")) == ["Male", "North"]
    # A tree that was grown on the codes still finds them.
    assert read_like(sas, unlabelled.readings)[0].frame.equals(unlabelled.frame)


@pytest.mark.parametrize("catalog", ["data/t.sas7bcat", "labels/study.sas7bcat"])
def test_a_zipped_catalog(sas, tmp_path, catalog):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.write(sas, "data/t.sas7bdat")
        archive.writestr(catalog, CATALOG)
    assert first_row(tmp_path / "t.zip") == ["Male", "North"]


@pytest.mark.parametrize("content", [b"junk", CATALOG[:-70_000]], ids=["junk", "cut"])
def test_a_broken_catalog_costs_only_its_labels(sas, save, content):
    save(content, "t.sas7bcat")
    table = read_table(sas)
    assert values(table, "area") == [1, 2] * 5
    assert "catalog (.sas7bcat) is damaged" in said(table)


def zoned(tmp_path, zone):
    kind = pa.timestamp("us", zone)
    columns = {
        "t": pa.array([0, None], kind),
        "visits": pa.array([[{"at": 0}], None], pa.list_(pa.struct({"at": kind}))),
    }
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    return tmp_path / "t.parquet"


@pytest.mark.parametrize("zone", ["Mars/Base", "Eastern Standard Time", "../UTC"])
def test_an_unknown_time_zone_gives_universal_time(tmp_path, zone):
    table = read_table(zoned(tmp_path, zone))
    assert values(table, "t") == [pd.Timestamp("1970-01-01"), None]
    assert f"does not know the time zone “{zone}”" in said(table)
    assert read_like(table.path, table.readings)[0].frame["t"].equals(table.frame["t"])


def test_a_time_zone_that_only_python_knows(tmp_path, monkeypatch):
    def lacking(_):
        raise pa.ArrowInvalid

    monkeypatch.setattr(time_zones.pc, "local_timestamp", lacking)
    table = read_table(zoned(tmp_path, "Asia/Tokyo"))
    assert values(table, "t") == [pd.Timestamp("1970-01-01 09:00"), None]
    assert "time zone" not in said(table)
