"""What sets each way of growing apart. `fitting.GROWERS` has the function that does it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Method:
    fixed: Mapping[str, str] = field(default_factory=dict)  # The method overrules these settings.
    ignored: tuple[str, ...] = ("confidence",)  # These settings have no effect on it.
    prunes_itself: bool = False
    is_slow: bool = False
    needs_classes: bool = False


METHODS = {
    "cart": Method(),
    "search": Method(is_slow=True),
    "c4.5": Method(
        fixed={"criterion": "entropy", "category_splits": "per-value", "many_values": "plain"},
        ignored=("criterion", "category_splits", "many_values"),
        prunes_itself=True,
        needs_classes=True,
    ),
}
