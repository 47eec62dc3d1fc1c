"""A tiny job that calls every kernel that showing a tree needs."""

import numpy as np
import pandas as pd

from cartstudio.diagram.layout import tidy_places
from cartstudio.progress import Progress
from cartstudio.tree.dataset import Dataset
from cartstudio.tree.fitting import fit
from cartstudio.tree.regions import Regions
from cartstudio.tree.settings import Settings


def rehearse() -> None:
    frame = pd.DataFrame({"x": [1.0, 2.0, 3.0, 4.0], "y": [0, 0, 1, 1]})
    tree = fit(Dataset.of(frame, "y", ["x"]), Settings(folds=2), Progress()).sizes.tree(-1)
    Regions.of(tree, np.zeros(1), [0])
    tidy_places(tree.parent, tree.end, np.ones(tree.size))
