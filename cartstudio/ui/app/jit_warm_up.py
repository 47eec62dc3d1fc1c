"""A tiny job that calls every kernel that showing a tree needs."""

import numpy as np
import pandas as pd

from cartstudio.diagram.tree.layout import tidy_places
from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.explain.regions import Regions
from cartstudio.tree.fitting import fit


def call_each_kernel() -> None:
    frame = pd.DataFrame({"x": [1.0, 2.0, 3.0, 4.0], "y": [0, 0, 1, 1]})
    tree = fit(Dataset.of(frame, "y", ["x"]), Settings(folds=2), Progress()).sequence.tree(-1)
    Regions.of(tree, np.zeros(1), [0])
    tidy_places(tree.parent, tree.end, np.ones(tree.size))
