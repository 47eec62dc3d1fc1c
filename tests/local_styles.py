"""One random table, as people in different places would write it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

TOWNS = ["Zürich", "Oslo", "St. Louis", "São Tomé", "Malmö"]


@dataclass(frozen=True)
class Style:
    separator: str
    encoding: str
    marks: str  # between thousands, and before decimals
    money: str
    debt: str
    percent: str
    day: str
    clock: str
    no_yes: str
    blank: str

    def number(self, value, pattern):
        return format(value, pattern).translate(str.maketrans(",.", self.marks))

    def rows(self, frame):
        """Every cell as text."""
        writers = {
            "income": lambda v: (self.debt if v < 0 else self.money).format(
                self.number(abs(v), ",.2f")
            ),
            "rate": lambda v: self.percent.format(self.number(v, ".1f")),
            "weight": lambda v: self.number(v, ".3f"),
            "visits": lambda v: self.number(v, ",.0f"),
            "signed": lambda v: self.day.format(v, day=v.day, month=v.month),
            "seen": lambda v: self.day.format(v, day=v.day, month=v.month) + f"{v:{self.clock}}",
            "smoker": lambda v: self.no_yes.split()[int(v)],
        }
        cells = {
            name: [self.blank if pd.isna(v) else writers.get(name, str)(v) for v in column]
            for name, column in frame.items()
        }
        return pd.DataFrame(cells)

    def save(self, frame, path):
        self.rows(frame).to_csv(path, sep=self.separator, encoding=self.encoding, index=False)
        return path


STYLES = [
    Style(*parts.split("¦"))
    for parts in (
        ",¦utf-8¦,.¦${}¦(${})¦{}%¦{month}/{day}/{0:%Y}¦ %I:%M %p¦N Y¦",
        ",¦cp1252¦,.¦${}¦-${}¦{}%¦{:%d/%m/%Y}¦ %H:%M¦no yes¦n/a",
        ";¦cp1252¦.,¦{} $¦{} $-¦{} %¦{:%d.%m.%Y}¦ %H:%M¦nein ja¦",
        ";¦utf-8¦\u202f,¦{} USD¦−{} USD¦{}\u00a0%¦{:%d/%m/%y}¦ %H:%M:%S¦non oui¦?",
        "\t¦utf-8¦'.¦USD {}¦USD -{}¦{}%¦{:%d-%b-%y}¦ %H:%M¦FALSE TRUE¦NULL",
        ",¦utf-8¦,.¦{}¦-{}¦{}¦{:%Y-%m-%d}¦T%H:%M:%S.000Z¦0 1¦",
        "|¦utf-8¦,.¦${}¦-${}¦{}%¦{0:%A}, {0:%B} {day}, {0:%Y}¦ at %I:%M %p¦No. Yes.¦",
    )
]


def random_table(seed, rows=90):
    """The class is noise, so that an unpruned tree asks about every column."""
    random = np.random.default_rng(seed)
    start = pd.Timestamp("2023-01-01")
    frame = pd.DataFrame(
        {
            "income": random.normal(4000, 4000, rows).round(2),
            "rate": random.uniform(2, 30, rows).round(1),
            "weight": random.uniform(1, 9, rows).round(3),
            "visits": random.integers(500, 30_000, rows),
            "signed": start + pd.to_timedelta(random.integers(0, 700, rows), "D"),
            "seen": start + pd.to_timedelta(random.integers(0, 900_000, rows), "min"),
            "smoker": random.integers(0, 2, rows),
            "code": random.choice(["007", "012", "045", "100"], rows),
            "town": random.choice(TOWNS, rows),
        }
    )
    frame = frame.mask(random.random(frame.shape) < 0.08)
    return frame.assign(y=random.choice(["good", "bad", "ugly"], rows))
