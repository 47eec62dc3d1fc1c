"""Projects for the tests of saving, classifying and exporting."""

from dataclasses import replace

import pandas as pd

from cartstudio.data.matching import read_like
from cartstudio.data.reading import read_table
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.project.source import Origin
from cartstudio.project.state import Project, grow_project
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import counts_by_node
from cartstudio.tree.edits import Editor
from cartstudio.tree.growing.splits import Split
from tests.tables import grown, mixed_table

ODD_NAME = "a\"b'c`[d]\\"
ODD_CLASSES = ["<15", "<b>x</b>", "R&D", "=1+1", "it's \\", "<r>x</r>", "年齢"]
ODD_VALUES = ["a*", "ab", "?x", "~", "x'); DROP TABLE data; --", "Łódź", "two words", "007", "7x"]


def project_from(path, target, test=None, ticks=None, **settings):
    table = read_table(path)
    test = test and read_like(test, table.readings)[0]
    return grow_project(Recipe(table, target, Settings(**settings), ticks or {}, test), Progress())


def project_of(frame, folder, target="y", **settings):
    """By way of a real file, with every column ticked."""
    frame.to_csv(folder / "source.csv", index=False)
    ticks = dict.fromkeys(frame, True)
    return project_from(folder / "source.csv", target, ticks=ticks, **settings)


def bare_project(frame, **settings):
    """Just an unpruned tree."""
    return Project(grown(frame, **settings), Origin())


def edited(project):
    editor = Editor(project.growth.model, project.tree, project.assessment.leaf_of_row, Progress())
    splits = (~project.tree.is_leaf).nonzero()[0]
    return project.with_tree(editor.prune(int(splits[-1])))


def with_times(frame):
    seconds = pd.to_timedelta([at * 7919 % 86_400 + at % 4 / 4 for at in range(len(frame))], "s")
    return frame.assign(moment=frame["day"] + seconds)


def random_project(seed):
    """Every kind of column and every way of routing."""
    frame = with_times(mixed_table(seed, 70, 2 + seed % 3, (0.15, 0, 0.4)[seed // 4 % 3]))
    return bare_project(
        frame,
        blanks=("best-side", "surrogates")[seed % 2],
        category_splits=("two-way", "per-value")[seed // 2 % 2],
    )


def with_empty_leaf(project):
    """One split on colour with a branch for each value, and a last one that no row takes."""
    model, schema = project.growth.model, project.tree.schema
    at = [column.name for column in schema.columns].index("colour")
    codes = range(len(schema.columns[at].categories))
    tree = Split(at, branches={code: code for code in codes}).as_tree(schema, spare_branch=True)
    counts = counts_by_node(tree, model.data, model.training).astype("int32")
    return project.with_tree(replace(tree, counts=counts))


def odd_project(**settings):
    classes = [ODD_CLASSES[at % len(ODD_CLASSES)] for at in range(len(ODD_VALUES))]
    return bare_project(pd.DataFrame({ODD_NAME: ODD_VALUES, "y": classes}), **settings)


def chain_project(rows):
    """Classes that alternate along x give one level for each row."""
    return bare_project(pd.DataFrame({"x": range(rows), "y": ["a", "b"] * (rows // 2)}))


def with_sizes(project, sizes, validation=None):
    model = replace(project.growth.model, sequence=sizes, validation=validation)
    return Project.of(replace(project.growth, model=model), len(sizes.leaves) - 1)
