"""The tree as one sentence for each leaf."""

import re

from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _
from cartstudio.wording.report import accuracy_lines, rule_mark, rules_title
from cartstudio.wording.rules import all_rules

# Pasted into a spreadsheet, what follows one of these would start a cell, and could be a formula.
_BREAKS = re.compile(r"\r\n|[\t-\r\x1c-\x1e\x85\u2028\u2029]")


def rules_text(project: Project, progress: Progress | None = None) -> str:
    """Return a title, the numbered rules and the accuracy."""
    progress = progress or Progress()
    tree = project.tree
    lines = [rules_title(project), ""]
    stage = _("Writing the rules")
    for leaf, rule in zip(tree.leaves.tolist(), all_rules(tree), strict=True):
        progress.report(stage, rule.number / tree.leaf_count)
        mark = rule_mark(project, leaf)
        lines.append(f"{rule.number}. {rule} [{mark}]" if mark else f"{rule.number}. {rule}")
    lines += ["", *accuracy_lines(project), ""]
    return "\n".join(_BREAKS.sub(" ", line) for line in lines)
