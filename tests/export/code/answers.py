"""Trees to export, and the answers that the program itself gives."""

from pathlib import Path

from cartstudio import read_table
from cartstudio.export.rows.classifying import classify_file
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.explain.trace import Trace, entry_of
from tests.project.projects import project_from

ANSWERS = Path(__file__).parents[2] / "faults" / "answers"
READING = ANSWERS.parent / "reading"


def classes(answers):
    return [prediction for prediction, *_ in answers]


def classified(project, path):
    return classify_file(project, path).frame["prediction"].tolist()


def typed_in(tree, rows):
    """As the record form reads each field."""
    columns = [tree.schema.columns[at] for at in tree.used_columns]
    entries = (
        {c.name: entry_of(c, c.read(row[c.name])) for c in columns} for _, row in rows.iterrows()
    )
    return [Trace.of(tree, each).prediction for each in entries]


def unpruned(path, target="y", **more):
    names = read_table(path).frame.columns
    return project_from(
        path,
        target,
        ticks=dict.fromkeys(names, True),
        prune="none",
        many_values="plain",
        folds=2,
        **more,
    )


def with_cut_off(project, share):
    looking = project.with_looking_for(project.tree.schema.target.classes[0])
    return looking.with_cut_off(CutOff("share", share))
