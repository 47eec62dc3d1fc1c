"""The tree as one sentence for each leaf."""

from cartstudio import words
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.tree.rules import all_rules
from cartstudio.tree.scores import training_share


def rules_text(project: Project, progress: Progress | None = None) -> str:
    """A title, the numbered rules and the accuracy."""
    progress, tree = progress or Progress(), project.tree
    lines = [title_of(project), ""]
    for rule in all_rules(tree):
        progress.report("Writing the rules", rule.number / tree.leaf_count)
        lines.append(f"{rule.number}. {' '.join(str(rule).splitlines())}")
    return "\n".join([*lines, "", *accuracy_of(project), ""])


def title_of(project: Project) -> str:
    source = f", from {project.source_name}" if project.source_name else ""
    return f"Rules for {project.tree.schema.target.name}{source}"


def accuracy_of(project: Project) -> list[str]:
    share, rows = training_share(project.tree), int(project.tree.rows[0])
    return [
        project.summary,
        f"Training accuracy: {words.percent(share)} right on the {words.count(rows, 'row')} "
        "it was grown on, which flatters it.",
    ]
