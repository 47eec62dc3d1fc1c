"""The tree as one sentence for each leaf."""

import re

from cartstudio import words
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.tree.evaluation.number_scores import training_explained
from cartstudio.wording.cut_off import cut_off_label, cut_off_text
from cartstudio.wording.rules import all_rules
from cartstudio.wording.scores import readability_note, summary_line
from cartstudio.wording.settings import how_rows_count

# Pasted into a spreadsheet, what follows one of these would start a cell, and could be a formula.
_BREAKS = re.compile(r"\r\n|[\t-\r\x1c-\x1e\x85\u2028\u2029]")


def rules_text(project: Project, progress: Progress | None = None) -> str:
    """A title, the numbered rules and the accuracy."""
    progress = progress or Progress()
    tree = project.tree
    segments = project.segments
    lines = [title_of(project), ""]
    for rule in all_rules(tree):
        progress.report("Writing the rules", rule.number / tree.leaf_count)
        rank = int(segments.ranks[tree.leaves[rule.number - 1]])
        marks = [segments.names.get(rank - 1, "")]
        if project.assessment.flagging:
            marks.insert(
                0, f"segment {rank}{', flagged' * (rank <= project.assessment.flagging.count)}"
            )
        mark = ": ".join(filter(None, marks))
        lines.append(f"{rule.number}. {rule}" + f" [{mark}]" * bool(mark))
    return "\n".join(_BREAKS.sub(" ", line) for line in [*lines, "", *accuracy_of(project), ""])


def title_of(project: Project) -> str:
    source = f", from {project.source.name}" if project.source.name else ""
    return f"Rules for {project.tree.schema.target.name}{source}"


def accuracy_of(project: Project) -> list[str]:
    if project.tree.schema.target.is_number:
        fit = f"It explains {words.percent(training_explained(project.tree))} of the variation in"
    else:
        at = " at the cut-off" if project.assessment.flagging else ""
        fit = (
            f"Training accuracy{at}: {words.percent(project.assessment.training_accuracy)} right on"
        )
    rows = int(project.tree.rows[0])
    lines = [
        summary_line(project),
        *filter(None, [readability_note(project)]),
        f"{fit} the {words.count(rows, 'row')} it was grown on, which flatters it.",
    ]
    if project.assessment.flagging:
        label = cut_off_label(project.assessment.flagging.cut_off)
        lines.append(f"Cut-off, {label}: {cut_off_text(project)}")
    if project.tree.schema.loss.has_priors:
        lines.append(
            "Training accuracy and the leaves' shares go by your class shares; rows are as counted."
        )
    return lines + how_rows_count(project.source.roles)
