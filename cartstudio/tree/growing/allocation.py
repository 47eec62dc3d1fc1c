"""The memory that the kernels work in, as they allocate none themselves."""

import numpy as np

from cartstudio.tree.core.intervals import design_effect
from cartstudio.tree.core.kernels.records import (
    NODE,
    TEST,
    VALUE,
    Floats,
    Records,
)
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.kernels.buffers import FILL, SPAN, GrowContext, TreeBuffers
from cartstudio.tree.growing.kernels.scoring import FOUND, SLOT, Criterion, Scratch
from cartstudio.tree.growing.kernels.subsets import MOST_VALUES_TRIED_IN_FULL
from cartstudio.tree.growing.rounding import NO_CUTS
from cartstudio.tree.growing.sorting import SortedRows

_UNLIMITED = 1 << 40


def criterion_for(
    settings: Settings,
    class_weights: Floats,
    weights: Floats | None,
    rows: int,
    residuals: Floats | None = None,
) -> Criterion:
    entropy = settings.criterion == "entropy" and residuals is None
    counts = np.arange(rows + 1.0 if entropy else 0.0)
    return Criterion(
        entropy=entropy,
        unweighted=weights is None and bool((class_weights == 1).all()),
        min_leaf=min(int(settings.min_leaf), _UNLIMITED),
        most_in_full=MOST_VALUES_TRIED_IN_FULL,
        weights=class_weights.copy(),
        n_log_n=counts * np.log(np.maximum(counts, 1)),
        row_weights=weights,
        residuals=residuals,
        discount=design_effect(weights) if settings.many_values == "discount" else 0.0,
    )


def scratch_for(rows: SortedRows, most_branches: int) -> Scratch:
    classes = len(rows.totals)
    # Padded, so that two threads never write to one cache line.
    by_class = np.empty((3, classes + 32), rows.totals.dtype)
    return Scratch(
        left=by_class[0, 16:-16],
        right=by_class[1, 16:-16],
        placed=by_class[2, 16:-16],
        axis=np.empty((2, classes)),
        table=np.empty((most_branches, classes), rows.totals.dtype),
        slots=np.zeros(most_branches, SLOT),
        order=np.empty(2 * most_branches, np.int64),
        position=np.empty(most_branches),
        spare=np.empty(rows.keys.shape[1] + 1, np.int64),
        histogram=np.zeros(_histogram_shape(rows), rows.totals.dtype),
    )


def _histogram_shape(rows: SortedRows) -> tuple[int, int]:
    return len(rows.totals) + (rows.weights is not None), int(rows.layout.first_bins[-1])


def context_for(
    rows: SortedRows, schema: Schema, settings: Settings, rule: EvidenceRule | None = None
) -> GrowContext:
    cuts = rows.round_cuts if rule and rows.round_cuts else [NO_CUTS] * len(schema.columns)
    depth = _UNLIMITED if settings.max_depth is None else settings.max_depth
    return GrowContext(
        keys=rows.keys,
        codes=rows.layout.codes,
        codes_by_row=rows.layout.codes_by_row,
        first_bins=rows.layout.first_bins,
        key_place=rows.layout.key_place,
        code_place=rows.layout.code_place,
        sides=np.empty(len(rows.rows), np.int16),
        row_weights=rows.weights,
        outcomes=rows.outcomes,
        residuals=rows.residual_buffer(),
        is_category=np.array([column.kind == "category" for column in schema.columns]),
        per_value=settings.category_splits == "per-value",
        surrogates=settings.blanks == "surrogates",
        discounts=settings.many_values == "discount",
        min_split=min(int(max(settings.min_split, 2 * settings.min_leaf)), _UNLIMITED),
        max_depth=min(int(depth), _UNLIMITED),
        stops_early=settings.stops_early(len(rows.rows)),
        least_gain=np.zeros(1),
        least_leaf=rule.least_leaf if rule else 0,
        overwhelming=rule.overwhelming if rule else np.zeros(0),
        round_cuts=np.concatenate(cuts),
        first_round_cut=np.cumsum([0, *map(len, cuts)]),
    )


def empty_buffers(room: int, rows: SortedRows) -> TreeBuffers:
    counts = np.zeros((room, len(rows.counts)), np.int64)
    return TreeBuffers(
        nodes=np.zeros(room, NODE),
        counts=counts,
        totals=counts if rows.is_counted else np.zeros((room, len(rows.totals))),
        spans=np.zeros(room, SPAN),
        tests=np.zeros(room, TEST),
        gaps=np.zeros((room, 2), np.int64),
        listed=np.zeros(room + 12, VALUE),
        goes_right=np.empty(len(rows.rows) // 64 + 1, np.int64),
        histograms=np.empty(
            (len(rows.rows).bit_length() + 1, *_histogram_shape(rows)), rows.totals.dtype
        ),
        found=np.zeros(len(rows.data.columns), FOUND),
        fill=np.array([(1, 0, 0, 0)], FILL),
    )


def enlarged(array: Records) -> Records:
    larger = np.zeros((4 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)].view(np.uint8)[:] = array.view(np.uint8)
    return larger
