"""Classes can be told apart, by colour-blind readers too, and dots stand out from their regions."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from cartstudio.diagram.looks import look_of
from cartstudio.diagram.theme import DARK, LIGHT
from tests.tables import grown

# These act on linear RGB. They are from Machado, Oliveira and Fernandes (2009), at full severity.
SIGHTS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def seen(colour, sight="usual"):
    """The colour in CIELAB, where a distance of about 2 can just be noticed."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = TO_XYZ @ (SIGHTS[sight] @ linear).clip(0, 1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def coloured(classes, theme=LIGHT, looking_for=None):
    frame = pd.DataFrame({"x": range(len(classes) * 5), "y": np.repeat(classes, 5)})
    return look_of(grown(frame), theme, looking_for=looking_for)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_six_classes_stay_apart_for_every_kind_of_sight(theme):
    colours = coloured(["ash", "birch", "elm", "fir", "oak", "yew"], theme).colours
    for sight in SIGHTS:
        pairs = combinations([seen(colour, sight) for colour in colours], 2)
        assert min(np.linalg.norm(one - other) for one, other in pairs) > 20, sight


@pytest.mark.parametrize(
    "classes", [["Low", "Medium", "High"], ["Disagree", "Neutral", "Agree"], [1, 2, 3, 4, 5]]
)
def test_ordered_classes_grow_steadily_darker(classes):
    look = coloured(classes)
    lightness = [seen(look.colours[look.classes.index(str(name))])[0] for name in classes]
    assert (np.diff(lightness) < -8).all()


@pytest.mark.parametrize("theme", [LIGHT, DARK])
@pytest.mark.parametrize("looking_for", [None, 1])
def test_every_region_is_paler_than_every_dot(theme, looking_for):
    look = coloured(["no", "yes"], theme, looking_for)

    def depth(colour):
        return abs(seen(colour)[0] - seen(theme.paper)[0])

    assert max(map(depth, look.region_tints)) + 12 < min(map(depth, look.colours))
