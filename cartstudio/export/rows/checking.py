"""A check on a newer file as rows to save."""

import pandas as pd

from cartstudio.tree.drift.report import Drift
from cartstudio.wording.drift import DriftReport


def figures_of_check(drift: Drift) -> pd.DataFrame:
    """Return the report's table, with the verdict as its first line."""
    report = DriftReport.of(drift)
    verdict = pd.DataFrame({"part": ["verdict"], "rows": [report.verdict]})
    return pd.concat([verdict, report.table], ignore_index=True)
