"""Fills the cache with every kernel, by growing small made-up tables in every way.

numba compiles a kernel anew for each mix of argument types, so only using them finds them all.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from cartstudio.compiling.jit import CACHE_FOLDER
from cartstudio.progress import Progress
from cartstudio.tree.core.methods import METHODS
from cartstudio.tree.core.settings import PLENTY_OF_ROWS, Blanks, Settings
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data
from cartstudio.ui.app.background_compile import COMPLETE
from cartstudio.ui.app.jit_warm_up import call_each_kernel

_FEW_ROWS = 120
_PREDICTORS = {"amount": True, "whole": True, "kind": True}


def compile_all() -> None:
    """A window that has just opened is compiling the grower for classes, so that comes later."""
    call_each_kernel(skips_grower=True)
    for frame in (_made_up_table(_FEW_ROWS), _made_up_table(2 * PLENTY_OF_ROWS)):
        for target, settings in _ways_to_grow():
            if len(frame) == _FEW_ROWS or not settings.traits.is_slow:
                ticks = dict.fromkeys(frame.columns, False) | _PREDICTORS
                data, _ = training_data(frame, target, settings, ticks)
                fit(data, settings, Progress()).sequence.tree(-1).route(data.values, None)
    call_each_kernel()
    if CACHE_FOLDER:
        Path(CACHE_FOLDER, COMPLETE).touch()


def _ways_to_grow() -> Iterator[tuple[str, Settings]]:
    """The commonest come first."""
    for weights, blanks, method, target in product(
        (None, "weight"), get_args(Blanks), METHODS, ("number", "class")
    ):
        if target == "class" or not METHODS[method].needs_classes:
            yield target, Settings(method, blanks=blanks, weights=weights, folds=2, max_depth=3)


def _made_up_table(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    amount = random.normal(size=rows)
    whole = random.integers(5, size=rows)
    number = amount + whole + random.normal(size=rows)
    return pd.DataFrame(
        {
            "amount": np.where(amount < -1.5, np.nan, amount),
            "whole": whole,
            "kind": random.choice(list("abcd"), rows),
            "weight": random.uniform(0.5, 2, rows),
            "number": number,
            "class": np.where(number > 2, "yes", "no"),
        }
    )


if __name__ == "__main__":
    compile_all()
    print(CACHE_FOLDER)
