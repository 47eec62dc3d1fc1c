"""A tiny job that calls every kernel that showing a tree needs."""

import numpy as np
import pandas as pd

from cartstudio.diagram.looks import look_of
from cartstudio.diagram.plot.marks import cloud
from cartstudio.diagram.tree.placing import tidy_places
from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.explain.bands import Bands
from cartstudio.tree.explain.cells import value_of_cells
from cartstudio.tree.explain.projection import Projection
from cartstudio.tree.explain.regions import Regions
from cartstudio.tree.fitting import fit


def call_each_kernel(skips_grower: bool = False) -> None:
    frame = pd.DataFrame({"x": [1.0, 2.0, 3.0, 4.0], "y": [0, 0, 1, 1]})
    data = Dataset.of(frame, "y", ["x"])
    settings = Settings(folds=2, min_split=len(frame) + 1) if skips_grower else Settings(folds=2)
    tree = fit(data, settings, Progress()).sequence.tree(-1)
    tree.class_value.shrunk(np.zeros((tree.size, 2)), 1)
    tree.router_on([0]).route(data.values, None)
    regions = Regions.of(Projection.of(tree, data, [0]).cuts, np.zeros(1), [0])
    value_of_cells(tree, data, [0], [Bands.plain(data.columns[0])], regions.boxes)
    cloud(look_of(tree), np.zeros(1), np.zeros(1), np.zeros(1, np.int64), np.arange(0), (2, 2))
    tidy_places(tree.parent, tree.end, np.ones(tree.size))
