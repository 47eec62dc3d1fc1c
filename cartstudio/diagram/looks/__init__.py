"""The colours, bars and keys that differ by the kind of outcome, with one module for each kind."""

from collections.abc import Mapping

from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.looks.classes import ClassLook
from cartstudio.diagram.looks.effect import EffectLook
from cartstudio.diagram.looks.number import ScaleLook
from cartstudio.diagram.looks.ordered import OrderedLook
from cartstudio.diagram.looks.survival import EventLook
from cartstudio.diagram.theme import LIGHT, Theme
from cartstudio.tree.core.target import Kind
from cartstudio.tree.core.tree import Tree

_LOOKS: dict[Kind, type[Look]] = {
    "classes": ClassLook,
    "number": ScaleLook,
    "effect": EffectLook,
    "ordered": OrderedLook,
    "survival": EventLook,
}


def look_of(
    tree: Tree,
    theme: Theme = LIGHT,
    own_colours: Mapping[str, str] | None = None,
    looking_for: int | None = None,
) -> Look:
    return _LOOKS[tree.outcome.kind].made(tree, theme, own_colours or {}, looking_for)
