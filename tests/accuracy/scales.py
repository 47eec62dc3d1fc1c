"""Ordered classes against plain ones, on unseen rows of tables whose outcome is a scale."""

import os
from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold

from cartstudio import Settings, grow, read_table
from cartstudio.tree.core.columns import as_text
from tests.accuracy.r_tables import HAS_R_TABLES, r_table

MOST_ROWS = 5000
SHARED = (
    ("tables/as-published/steak_survey.csv", "How do you like your steak prepared?"),
    ("tables/as-published/steak_survey.csv", "Household Income"),
    ("faults-2.0/reading/likert_marked_scale.sav", "Often feel blue"),
)
FROM_R = (
    ("carData", "WVS", "poverty", ["Too Little", "About Right", "Too Much"]),
    ("carData", "BEPS", "Blair", None),
    ("ggplot2", "diamonds", "cut", ["Fair", "Good", "Very Good", "Premium", "Ideal"]),
    ("AER", "Affairs", "rating", None),
    ("AER", "NMES1988", "health", ["poor", "average", "excellent"]),
    ("psych", "bfi", "A3", None),
    ("ordinal", "soup", "SURENESS", None),
    ("wooldridge", "beauty", "looks", None),
)


def measure():
    results = [_compared(*each) for each in _tables()]
    if not results:
        return
    for title, figures in zip(("Plain", "Ordered"), np.mean(results, axis=0), strict=True):
        exact, near, off, ranked, leaves = figures
        result = (
            f"{exact:.1%} right, {near:.1%} within one step, {off:.3f} steps off, "
            f"ranked probability score {ranked:.4f}, {leaves:.0f} leaves"
        )
        yield f"{title} classes on {len(results)} scales", result, "", True
    wins = sum(ordered[2] < plain[2] for plain, ordered in results)
    yield "Scales on which ordered classes are fewer steps off", str(wins), "", True


def _tables():
    if shared := os.environ.get("CARTSTUDIO_SHARED"):
        for path, target in SHARED:
            yield read_table(Path(shared, path)).frame, target, None
    for package, name, target, scale in FROM_R if HAS_R_TABLES else ():
        frame = r_table(package, name).drop(columns=["belavg", "abvavg"], errors="ignore")
        yield frame.sample(min(len(frame), MOST_ROWS), random_state=0), target, scale


def _compared(frame, target, scale):
    ordered = Settings(outcome="ordered", scale=scale)
    steps = grow(frame, target, ordered).schema.target.classes
    frame = frame[frame[target].astype(object).map(as_text).isin(steps)]
    folds = list(KFold(5, shuffle=True, random_state=0).split(frame))
    return [
        np.mean([_scored(frame, target, steps, settings, *fold) for fold in folds], axis=0)
        for settings in (Settings(outcome="classes"), ordered)
    ]


def _scored(frame, target, steps, settings, seen, unseen):
    tree = grow(frame.iloc[seen], target, settings)
    test = frame.iloc[unseen]
    truth, answers = (
        np.array([steps.index(as_text(each)) for each in values])
        for values in (test[target], tree.predict(test))
    )
    off = np.abs(truth - answers)
    chances = tree.predict_proba(test).rename(columns=as_text).reindex(columns=steps, fill_value=0)
    errors = chances.cumsum(axis=1).to_numpy() - (truth[:, None] <= np.arange(len(steps)))
    ranked = (errors[:, :-1] ** 2).mean()
    return np.mean(off == 0), np.mean(off <= 1), off.mean(), ranked, tree.leaf_count
