"""Money in words: what the amounts are, what they earn, and where to stop."""

import numpy as np

from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.explain.profit import ProfitCurve
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Chart, Scale
from cartstudio.wording.lists import quoted
from cartstudio.wording.numbers import decimal, percent, with_decimal_mark


def money(amount: float) -> str:
    return decimal(amount, 0 if abs(amount) >= 100 else 2)


def profit_sentence(profit: float | None) -> str:
    if profit is None:
        return ""
    if profit < 0:
        return _("Loss: {amount} per 1,000 rows.", amount=money(-profit))
    return _("Profit: {amount} per 1,000 rows.", amount=money(profit))


def gain_definition(cut_off: CutOff) -> str:
    """How a row's expected gain is worked out. The cut-off must have a value column."""
    return _(
        "A row's expected gain is its chance × {column} × a success rate of {rate}%, less {cost} "
        "for the contact.",
        column=quoted(cut_off.value_column or ""),
        rate=_as_typed(cut_off.success * 100),
        cost=_as_typed(cut_off.cost or 0),
    )


def stop_sentence(curve: ProfitCurve | None) -> str:
    if curve is None:
        return _("A call list ranks by expected gain. No unseen rows with a value can test it.")
    if not curve.stop_share:
        return _("No unseen row is expected to pay for its contact.")
    stop = _(
        "The call list goes row by row, not by whole segments: by expected gain, it would stop "
        "after {share} of unseen rows.",
        share=percent(curve.stop_share),
    )
    return f"{stop} {profit_sentence(curve.stop_profit)}"


def money_sentences(project: Project) -> list[str]:
    """Say what an export adds to a cut-off that gives each row its own value."""
    if project.cut_off is None or project.cut_off.value_column is None:
        return []
    return [gain_definition(project.cut_off), stop_sentence(project.assessment.profit_curve)]


def amounts_sentence(project: Project) -> str:
    """The amounts behind the profit of a tree for classes."""
    flagging = project.assessment.flagging
    if flagging is None or not project.tree.outcome.is_right_or_wrong:
        return ""
    cut_off = flagging.cut_off
    if cut_off.value_column:
        return gain_definition(cut_off)
    if cut_off.value is None:
        return ""
    return _(
        "A hit is worth {value}, at a success rate of {rate}%, and a contact costs {cost}.",
        value=_as_typed(cut_off.value),
        rate=_as_typed(cut_off.success * 100),
        cost=_as_typed(cut_off.cost or 0),
    )


def gain_account(column: str, gains: Floats, kept: Floats) -> str:
    """Say what a list by expected gain holds. `gains` are all the file's, and `kept` the list's."""
    sentences = [
        ngettext(
            "Kept {kept} of {count} row, with the highest expected gain first.",
            "Kept {kept} of {count} rows, with the highest expected gain first.",
            len(gains),
            kept=len(kept),
        )
    ]
    if losing := int(np.count_nonzero(kept <= 0)):
        sentences.append(
            ngettext(
                "{count} of them is not expected to pay for its contact.",
                "{count} of them are not expected to pay for their contacts.",
                losing,
            )
        )
    if blank := int(np.isnan(gains).sum()):
        sentences.append(
            ngettext(
                "{count} row of the file has no number under {column}, so it ranks last.",
                "{count} rows of the file have no number under {column}, so they rank last.",
                blank,
                column=quoted(column),
            )
        )
    return " ".join(sentences)


def total_sentence(gains: Floats) -> str:
    """Say what a list should earn. A row with no value counts for nothing."""
    total = float(np.nansum(gains))
    if total < 0:
        return _("By the tree's chances, the list should lose {amount}.", amount=money(-total))
    return _(
        "By the tree's chances, the list should earn {amount} after costs.", amount=money(total)
    )


def profit_chart(curve: ProfitCurve) -> Chart:
    def earned(at: int) -> str:
        taken = _("Contact {share}.", share=percent(curve.shares[at]))
        return f"{taken} {profit_sentence(curve.profits[at])}"

    low = float(curve.profits.min())
    high = float(curve.profits.max())
    room = (high - low) * 0.08 or 1.0
    return Chart(
        _("Profit"),
        _("The ring is where the expected gain falls to 0."),
        Scale(_("Call list: single rows, highest gain first")),
        Scale(_("Profit per 1,000"), high + room, low, lambda tick: _as_typed(round(tick, 6))),
        curve.shares,
        curve.profits,
        (np.array([0.0, 1.0]), np.zeros(2)),
        earned,
        mark=(curve.stop_share, curve.stop_profit),
    )


def _as_typed(number: float) -> str:
    if number % 1 == 0:
        return decimal(number, 0)
    return with_decimal_mark(np.format_float_positional(number, 6, trim="-"))
