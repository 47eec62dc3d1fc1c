"""Simulated trials, whose true effects are known."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cartstudio import Settings, grow
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.outcomes.effect.acting import EffectFlagging

RUNS = 300
SETTINGS = Settings(treatment="arm")


def trial(rows, seed, outcome="yes/no", treated=0.5, uneven=0.0, prognosis=1.0, leaning=0.0):
    """A table, and each row's true effect. `uneven` more is gained where `a` is above 0.

    `prognosis` is how strongly the columns predict the outcome, and `leaning` the arm.
    """
    random = np.random.default_rng([seed, rows])
    frame = pd.DataFrame(random.normal(size=(rows, 8)).round(3), columns=list("abcdefgh"))
    frame["k"] = random.choice(list("uvwxyz"), rows)
    frame["m"] = random.choice(["p", "q"], rows)
    risk = prognosis * (0.8 * frame.b + 0.5 * frame.c * frame.d + 0.5 * frame.k.isin(["u", "v"]))
    odds = treated / (1 - treated) * np.exp(leaning * frame.b)
    arm = random.random(rows) < odds / (1 + odds)
    more = uneven * (frame.a > 0)
    if outcome == "yes/no":
        effect = 0.05 + more
        y = random.random(rows) < 0.02 + 0.6 / (1 + np.exp(1.2 - risk)) + effect * arm
    elif outcome == "number":  # The spread differs by segment and by arm, but the mean does not.
        effect = 0.3 + more
        y = risk + effect * arm + random.normal(size=rows) * (1 + 0.5 * arm * (frame.e > 0))
    else:  # Most customers spend nothing, and a few spend a lot.
        lift = 0.03 + more
        buys = random.random(rows) < 0.02 + 0.2 / (1 + np.exp(1 - risk)) + lift * arm
        y = buys * random.lognormal(3, 0.8, rows)
        effect = lift * np.exp(3 + 0.8**2 / 2)
    return frame.assign(arm=arm.astype(int), y=np.asarray(y, float)), np.asarray(effect)


def campaign(rows=12_000):
    """The sample table. Vouchers win back lapsing customers, but annoy those with much mail."""
    random = np.random.default_rng(1)
    months = np.minimum(random.geometric(0.16, rows), 24)
    orders = random.poisson(2.5, rows) + 1
    mails = random.choice(9, rows, p=[0.1, 0.14, 0.16, 0.16, 0.12, 0.1, 0.08, 0.08, 0.06])
    is_member = random.random(rows) < 0.35
    is_treated = random.random(rows) < 0.6
    chance = 1 / (1 + np.exp(1.9 - 0.12 * orders - 0.5 * is_member + 0.04 * months))
    lift = np.where(mails > 5, -0.08, np.where(months > 6, 0.2, 0.02))
    bought = random.random(rows) < chance + lift * is_treated
    return pd.DataFrame(
        {
            "Customer ID": [f"C{10_001 + at}" for at in range(rows)],
            "Age": random.integers(18, 80, rows),
            "Region": random.choice(["North", "South", "East", "West"], rows),
            "Member": np.where(is_member, "Yes", "No"),
            "Orders": orders,
            "Usual basket": random.lognormal(3.8, 0.5, rows).round(2),
            "Months since order": months,
            "Emails a month": mails,
            "Group": np.where(is_treated, "Voucher", "Control"),
            "Bought": np.where(bought, "Yes", "No"),
        }
    )


def measured(runs, rows, settings=SETTINGS, **kind):
    """How often there is one box, a first split on `a` or an alarm, and how often ranges cover."""
    found = []
    covers = []
    for seed in range(runs):
        frame, effect = trial(rows, seed, **kind)
        tree = grow(frame, "y", settings)
        segments = Segments(tree)
        leaves = tree.route(tree.encode(frame))
        truth = np.array([effect[leaves == leaf].mean() for leaf in segments.leaves])
        low, high = segments.ranges
        is_covered = (low <= truth) & (truth <= high)
        covers += is_covered.tolist()
        is_doubted = tree.schema.target.confounder is not None
        found.append([tree.size == 1, tree.column_at[0] == 0, is_doubted, is_covered[0]])
    names = "one box", "found", "not random", "first covers"
    return dict(zip(names, np.mean(found, axis=0), strict=True)) | {"all cover": np.mean(covers)}


def promised(runs, rows, cost, settings, **kind):
    """How often the suggested line's results and the best line's profit are in their ranges.

    `flattery` is the mean excess of the promised profit over the true one, in half-widths.
    """
    found = []
    for seed in range(runs):
        frame, effect = trial(rows, seed, **kind)
        tree = grow(frame, "y", replace(settings, aim="more"))
        segments = Segments(tree)
        leaves = tree.route(tree.encode(frame))
        truth = np.append(0, np.cumsum([effect[leaves == leaf].sum() for leaf in segments.leaves]))
        count = max(EffectFlagging.suggested(segments, None).count, 1)
        best = EffectFlagging(CutOff("profit", 0, 1, cost), segments, None)
        extra, profit = best.extra(count), best.earnings
        earned = (truth[best.count] - cost * best.rows) * 1000 / rows
        covers = extra.low <= truth[count] <= extra.high, profit.low <= earned <= profit.high
        found.append([*covers, profit.value - earned, (profit.high - profit.low) / 2])
    results, profits, excess, reach = np.mean(found, axis=0)
    return {"results cover": results, "profit covers": profits, "flattery": excess / reach}


def measure():
    eight = Settings(treatment="arm", leaves=8)
    for outcome, uneven in (("yes/no", 0.2), ("number", 0.6), ("spend", 0.1)):
        for rows, treated in ((600, 0.5), (3000, 0.5), (10_000, 0.5), (10_000, 0.9)):
            kind = {"rows": rows, "outcome": outcome, "treated": treated}
            even = measured(RUNS, prognosis=3, **kind)
            real = measured(RUNS, uneven=uneven, **kind)
            forced = measured(RUNS, settings=eight, **kind)
            name = f"Trial, {outcome}, {rows:,} rows, {treated:.0%} treated"
            yield _at_least(f"{name}: one box if even", even["one box"], 0.9)
            yield _at_least(f"{name}: a real difference is found", real["found"], 0)
            for key in ("all cover", "first covers"):
                least = min(each[key] for each in (even, real, forced))
                yield _at_least(f"{name}: {key}, at worst", least, 0.9)
            yield _at_least(f"{name}: taken as random", 1 - even["not random"], 0.98)
    for outcome, uneven, cost in (("yes/no", 0, 0.05), ("yes/no", 0.2, 0.1), ("number", 0, 0.3)):
        shares = promised(RUNS, 3000, cost, eight, outcome=outcome, uneven=uneven)
        name = f"Acting on a trial, {outcome}, uneven by {uneven}"
        for key in ("results cover", "profit covers"):
            yield _at_least(f"{name}: {key}", shares[key], 0.9)
        yield f"{name}: flattery, in half-widths", f"{shares['flattery']:.2f}", "", True
    for rows, leaning in ((600, 0.5), (3000, 0.25), (10_000, 0.1)):
        share = measured(RUNS, rows, leaning=leaning)["not random"]
        yield _at_least(f"Arms that lean by {leaning} in log-odds, {rows:,} rows: seen", share, 0)


def _at_least(what, share, least):
    return what, f"{share:.1%}", f"{least:.0%}" if least else "", share >= least
