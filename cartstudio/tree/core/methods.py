"""What sets each way of growing apart. `fitting.GROWERS` has the function that does it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Method:
    title: str
    fixed: Mapping[str, str] = field(default_factory=dict)  # settings that it overrules
    ignored: tuple[str, ...] = ("confidence",)  # settings that have no say
    prunes_itself: bool = False
    is_slow: bool = False
    needs_classes: bool = False
    why_not_greedy: str = ""  # why a split with less than the largest gain may be chosen
    why_no_split: str = ""


METHODS = {
    "cart": Method("Standard (CART)"),
    "search": Method("Find a better tree", is_slow=True, why_not_greedy="The search looks ahead"),
    "c4.5": Method(
        "C4.5 (as Weka's J48)",
        fixed={"criterion": "entropy", "category_splits": "per-value", "many_values": "plain"},
        ignored=("criterion", "category_splits", "many_values"),
        prunes_itself=True,
        needs_classes=True,
        why_not_greedy="C4.5 goes by gain ratio",
        why_no_split="C4.5 found no split here that was worth keeping.",
    ),
}
