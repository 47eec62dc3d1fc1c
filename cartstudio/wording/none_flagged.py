"""The title for a cut-off that flags no segment."""

from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.catalogue import _


def none_flagged(cut_off: CutOff) -> str:
    if cut_off.by == "chance":
        return _("No segment has so high a chance")
    return _("No segment pays for its contacts")
