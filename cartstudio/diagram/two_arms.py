"""The colours, bars and key of a tree that compares a treated group with a control group."""

from dataclasses import dataclass, field

import numpy as np

from cartstudio.diagram.bars import Bars
from cartstudio.diagram.keys import ends_key, text_key
from cartstudio.diagram.shapes import Box, Picture, Shape
from cartstudio.diagram.theme import DARK, GREY, Theme, blend
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.outcomes.effect.arms import CONTROL, TREATED
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.outcomes.effect.terms import Terms

_HARM_AND_HELP = "#d9541e", "#0f8fc4"
_LOWER_AND_HIGHER = "#b8a100", "#7a5cc8"  # A mere difference is neither good nor bad.
_SPAN_OF_DOTS = 2  # A number's dots are shaded over this many standard deviations each way.


@dataclass(frozen=True)
class ArmScale:
    """Shades diverge from no difference, with the wanted direction at the top."""

    theme: Theme
    reach: float
    terms: Terms = field(compare=False)

    @classmethod
    def of(cls, tree: Tree, theme: Theme) -> "ArmScale":
        """The scale is at least as wide as the overall range, so that noise stays pale."""
        terms = Terms(tree)
        overall = np.abs(terms.value.arms.range_at(0)).max()
        reach = max(np.abs(terms.value.prediction[tree.leaves]).max(), 1.5 * overall)
        return cls(theme, float(reach) or 1.0, terms)

    def steps(self, differences: Floats, count: int) -> Ints:
        places = np.clip(self.terms.value.sign * differences / self.reach, -1, 1)
        return np.asarray(np.rint((places + 1) / 2 * (count - 1)), np.int64)

    def shades(self, count: int, strength: float, middle: str) -> list[str]:
        places = np.linspace(-1, 1, count).tolist()
        if self.theme is GREY:  # It has no hue to diverge in, so darker is simply more.
            return [blend(middle, "#000000", strength * 0.26 * (place + 1)) for place in places]
        ends = _HARM_AND_HELP if self.terms.is_effect else _LOWER_AND_HIGHER
        strength *= 0.85 if self.theme is DARK else 1
        return [blend(middle, ends[place > 0], strength * abs(place)) for place in places]

    def dot_steps(self, outcomes: Floats, count: int) -> Ints:
        """A single row has no treatment effect, so its dot shows its own outcome."""
        value = self.terms.value
        if not self.terms.is_share:
            centre = value.arms.means[:, 0].mean()
            outcomes = (outcomes - centre) / (2 * _SPAN_OF_DOTS * value.deviation or 1) + 0.5
        return np.asarray(np.rint(np.clip(outcomes, 0, 1) * (count - 1)), np.int64)

    def keys(self, fills: list[str], room: float) -> list[Picture]:
        terms = self.terms
        low, high = (terms.bare(side * terms.value.sign * self.reach) for side in (-1, 1))
        if terms.is_effect:
            low = _("Harms: {difference}", difference=low)
            high = _("Helps: {difference}", difference=high)
        note = _("Treated v control")
        if terms.tree.leaf_count > 1:
            note = _("Segments: treated v control, in the unseen half")
            if terms.tree.nodes["edited"].any():  # Whoever edited it has seen that half.
                note = _("Segments: treated v control, in half of the rows")
        return [ends_key(self.theme, low, high, fills, room), text_key(self.theme, 0, note, room)]

    def dot_names(self) -> tuple[str, str]:
        subject = self.terms.subject
        low, high = _("No"), _("Yes")
        if not self.terms.is_share:
            low, high = pgettext("an end of a scale", "low"), pgettext("an end of a scale", "high")
        return f"{subject}: {low}", high

    def bars(self, tree: Tree) -> Bars:
        """The treated group's bar lies over the control group's, on an axis from zero."""
        means = self.terms.value.arms.means
        low = min(float(means.min()), 0)
        span = max(float(means.max()), 0) - low or 1
        colours = {TREATED: self.theme.ink, CONTROL: blend(self.theme.paper, self.theme.ink, 0.45)}

        def bar(node: int, frame: tuple[float, float, float, float]) -> list[Shape]:
            x, y, width, height = frame
            shapes: list[Shape] = []
            for line, (arm, colour) in enumerate(colours.items()):
                start, stop = sorted((end - low) / span * width for end in (0, means[arm, node]))
                top = y - 0.5 + line * (height / 2 + 1)
                shapes.append(Box(x + start, top, max(stop - start, 1), height / 2, colour))
            return shapes

        return bar
