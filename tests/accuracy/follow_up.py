"""Trees of the time to an event, on public and invented tables. `members` made the sample."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from cartstudio import Settings, grow
from cartstudio.tree.outcomes.survival.concordance import Pairs
from cartstudio.tree.outcomes.survival.kaplan_meier import FollowUp

MONTHS = Settings(duration="Months subscribed")
TIME = Settings(duration="time")


def members(rows=2000, seed=0):
    random = np.random.default_rng(seed)
    is_monthly = random.random(rows) < 0.62
    visits = random.poisson(random.gamma(3, 2.2, rows))
    distance = random.gamma(2, 2.2, rows).round(1)
    risk = 1.0 * is_monthly + 1.1 * (visits <= 4) + 0.7 * is_monthly * (visits > 4) * (distance > 6)
    cancels = np.ceil(60 * (random.exponential(size=rows) / np.exp(risk)) ** (1 / 1.15))
    watched = random.integers(1, 43, rows)
    ways = random.choice(["Search", "Friend", "Social ad", "Shop"], rows)
    return pd.DataFrame(
        {
            "Customer ID": [f"M{10001 + at}" for at in range(rows)],
            "Plan": np.where(is_monthly, "Monthly", "Yearly"),
            "Joined through": ways,
            "Visits in first month": visits,
            "Age": random.integers(18, 71, rows),
            "Distance (km)": distance,
            "Months subscribed": np.minimum(cancels, watched).astype(int),
            "Cancelled": np.where(cancels <= watched, "Yes", "No"),
        }
    )


def simulated(rows, strength, seed, watched=2.0):
    """The table, and each row's true hazard."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 6)), columns=list("abcdef"))
    hazard = np.exp(strength * (frame["a"] + 0.6 * frame["b"])).to_numpy()
    ends, leaves = random.exponential(1 / hazard), random.uniform(0, watched, rows)
    return frame.assign(time=np.minimum(ends, leaves), y=(ends <= leaves).astype(int)), hazard


def _concordance(frame):
    scores = []
    for fold in range(3):
        test = frame[frame["fold"] == fold]
        tree = grow(frame[frame["fold"] != fold].drop(columns="fold"), "y", TIME)
        rows = FollowUp((test["y"] == "yes").to_numpy(float), test["time"].to_numpy(float), None)
        scores.append(Pairs.of(rows, tree.predict(test)).concordance)
    return 100 * np.mean(scores)


def _covered(rows, strength, seed):
    """Whether the top segment's ranges hold the share and the median of new rows."""
    tree = grow(simulated(rows, strength, seed)[0], "y", TIME)
    value = tree.node_value
    top = tree.leaves[value.prediction[tree.leaves].argmax()]
    new, hazard = simulated(20_000, strength, 10_000)
    hazard = hazard[tree.route(tree.encode(new)) == top]
    (low,), (high,) = value.interval(np.array([top]))
    _, earliest, latest = value.medians[:, top]

    def share(time):
        return 1 - np.exp(-hazard * time).mean()

    return low <= share(value.target.horizon) <= high, share(earliest) <= 0.5 <= share(latest)


def measure():
    if shared := os.environ.get("CARTSTUDIO_SHARED"):
        files = sorted(Path(shared, "tables", "time-to-event").glob("*.csv"))
        mean = np.mean([_concordance(pd.read_csv(each)) for each in files])
        yield "Time to an event: Harrell's C on four tables", f"{mean:.1f}", "63.9", mean >= 63.9
    for name, watched in (("half", 2.0), ("a tenth", 0.22)):
        trees = (grow(simulated(500, 0, seed, watched)[0], "y", TIME) for seed in range(200))
        share = np.mean([tree.leaf_count == 1 for tree in trees])
        yield f"Noise in which {name} has the event: one box", f"{share:.0%}", "90%", share >= 0.9
    for rows, strength in ((300, 0.6), (1000, 0.3)):
        held = np.mean([_covered(rows, strength, seed) for seed in range(100)], axis=0)
        result = f"{held[0]:.0%} and {held[1]:.0%}"
        name = f"The top segment's ranges hold its share and its median, {rows:,} rows"
        yield name, result, "85%", held.min() >= 0.85
