"""What the Tree page says over a drawing."""

from cartstudio.project.drawing import points_of
from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.finding import score_line


def drawing_headline(project: Project) -> tuple[str, str]:
    """Return the headline and the line under it.

    Each is short, so that the plot below keeps still.
    """
    points = points_of(project)
    tree = project.tree
    how = _("Drag a point to move it, or right-click it to remove it.")
    if not points:
        then = _("Then choose “adds a triangle” above the plot, and add some of those.")
        return _("Click in the plot to add a circle"), then
    if len({point.shape for point in points}) == 1:
        other = _("Add the other shape, and the tree will ask its first question.")
        return _("With one shape, there is nothing to ask"), f"{other} {how}"
    if tree.leaf_count == 1:
        return _("This tree asks no question"), how
    questions = int((~tree.is_leaf).sum())
    counts = tree.counts[tree.is_leaf]
    if (counts.max(axis=1) == counts.sum(axis=1)).all():
        title = ngettext(
            "{count} question tells the circles from the triangles",
            "{count} questions tell the circles from the triangles",
            questions,
        )
    else:
        title = ngettext(
            "After {count} question, some circles and triangles still share a region",
            "After {count} questions, some circles and triangles still share a region",
            questions,
        )
    return title, how if project.source.is_unchecked else score_line(project)
