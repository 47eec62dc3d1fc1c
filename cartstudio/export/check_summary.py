"""A check on a newer file as JSON, for scripts."""

import json
import math
from pathlib import Path

from cartstudio.files import replacing
from cartstudio.project.checking import Checked
from cartstudio.project.state import Project
from cartstudio.tree.drift.movement import Change
from cartstudio.tree.explain.leaves import leaf_number
from cartstudio.wording.drift import DriftReport, shifted_values
from cartstudio.wording.language import in_english
from cartstudio.wording.movement import MovementWords
from cartstudio.wording.names import row_words


@in_english()
def write_check_json(project: Project, checked: Checked, path: Path) -> None:
    """See docs/batch-and-python.md for the keys."""
    report = DriftReport.of(checked.drift)
    content: dict[str, object] = {
        "status": report.status,
        "verdict": report.verdict,
        "rows": report.rows,
        "overall": None,
        "moved": [],
        "changed_columns": _changed_columns(report),
        "segments": [_segment(report, leaf) for leaf in report.segments.leaves.tolist()],
    }
    if movement := checked.movement:
        words = MovementWords(movement, row_words(project))
        focus = movement.focus
        content["overall"] = {
            "summary": " ".join(words.lines()),
            "class": None if focus is None else movement.tree.outcome.classes[focus],
            **_figures(movement.overall),
            "beyond_chance": movement.is_clear,
            "mix": movement.mix,
            "within": movement.within,
            "searched": "columns" if movement.has_searched_columns else "segments",
        }
        content["moved"] = [
            {"rule": words.rule(place, "real"), **_figures(place.change)}
            for place in movement.places
        ]
    text = json.dumps(content, ensure_ascii=False, indent=2, allow_nan=False) + "\n"
    with replacing(path, checked.inputs) as draft:
        draft.write_bytes(text.encode(errors="replace"))


def _figures(change: Change) -> dict[str, object]:
    return {
        "then": change.then,
        "now": change.now,
        "rows_then": change.rows_then,
        "rows_now": change.rows_now,
    }


def _changed_columns(report: DriftReport) -> list[dict[str, object]]:
    return [
        {
            "column": shift.column.name,
            "used": shift.is_used,
            "outside_training": shift.is_outside,
            "values": shifted_values(shift),
            "share_then": shift.then,
            "share_now": shift.now,
        }
        for shift in report.columns or ()
    ]


def _segment(report: DriftReport, leaf: int) -> dict[str, object]:
    outcomes = report.outcomes
    focus = outcomes.class_at(leaf) if outcomes else None
    return {
        "leaf": leaf_number(report.tree, leaf),
        "name": report.name(leaf),
        "rule": report.rule(leaf, "real"),
        "share_then": _number(report.sizes.then[leaf]),
        "share_now": _number(report.sizes.now[leaf]),
        "resized": bool(report.sizes.is_changed[leaf]),
        "class": None if focus is None else report.tree.outcome.classes[focus],
        "then": outcomes and _number(outcomes.then[leaf]),
        "now": outcomes and _number(outcomes.now[leaf]),
        "changed": outcomes and bool(outcomes.is_changed[leaf]),
    }


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
