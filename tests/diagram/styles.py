"""Every style that the fitter may choose, but for the classic ones."""

from cartstudio.diagram.tree.fitting import _SIDEWAYS, _TOP_DOWN

STYLES = tuple(style for group in (*_TOP_DOWN, *_SIDEWAYS) for style in group)
