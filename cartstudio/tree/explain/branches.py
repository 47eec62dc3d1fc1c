"""The words on a branch: true in any room, and as full as the room allows."""

import math
from dataclasses import dataclass

from cartstudio import words
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import conditions_at, narrowed

_FEW = 3  # values
_BRIEF = 24  # characters; a few values as brief as this are never cut


@dataclass(frozen=True)
class Branch:
    values: tuple[str, ...]  # the commonest first, or in their own order; or a number's bound
    takes_blanks: bool = False
    takes_unseen: bool = False  # the values that no training row here had
    is_run: bool = False  # of an ordered column, from the first value to the last
    excluded: tuple[str, ...] = ()  # its sibling's few values, if it takes all but those

    @classmethod
    def to(cls, tree: Tree, node: int) -> "Branch":
        above = int(tree.parent[node])
        branch = tree.branch_to(node)
        own, *surrogates = tree.tests_of(above)
        column = tree.schema.columns[own["column"]]
        takes_rest = branch == tree.nodes["blank_branch"][above] and not surrogates
        takes_blanks = bool(takes_rest and tree.nodes["saw_blank"][above])
        if not column.has_categories:
            if math.isinf(own["threshold"]):
                return cls(("is blank" if branch else "is not blank",))
            return cls((column.side(own["threshold"], is_high=bool(branch)),), takes_blanks)
        before = conditions_at(tree, above, int(own["column"]))
        values = narrowed(tree, own, before, branch).names(column)
        values = values or narrowed(tree, own, {}, branch).names(column)  # no row can get here
        has_unseen = narrowed(tree, own, before, UNDECIDED).has_values
        is_run = not own["value_count"]
        excluded = []
        if tree.nodes["branch_count"][above] == 2 and not is_run and (takes_rest or not has_unseen):
            excluded = narrowed(tree, own, before, 1 - branch).names(column)
        if len(values) <= len(excluded) or not _is_brief(excluded):
            excluded = []
        takes_unseen = bool(takes_rest and has_unseen)
        return cls(tuple(values), takes_blanks, takes_unseen, is_run, tuple(excluded))

    @property
    def complement(self) -> str:
        """True only if something is `excluded`."""
        return "any other" + " or blank" * self.takes_blanks

    def text(self, shown: int | None = None, stands_alone: bool = False) -> str:
        """With at most `shown` values, and a count of the rest.

        "any other" needs its sibling beside it, so a text that stands alone says "not"."""
        values = self.values
        blank = ["blank"] * self.takes_blanks
        if not values:
            return f"is {' or '.join(blank + ['other'] * self.takes_unseen or ['blank'])}"
        is_cut = shown is not None and len(values) > shown and not _is_brief(values)
        is_long = is_cut or (not stands_alone and len(values) + self.takes_unseen > _FEW)
        if is_long and self.excluded and not stands_alone:
            return self.complement
        if is_long and self.excluded and not blank:
            listed = f"not {words.listing(self.excluded, 'or')}"
        elif is_long and self.is_run:
            listed = f"{values[0]} {'to' if len(values) > 2 else 'or'} {values[-1]}"
        elif is_cut and shown:
            listed = f"{', '.join(values[:shown])} +{len(values) - shown:,} more"
        else:
            return " or ".join([", ".join(values), *blank, *["other"] * self.takes_unseen])
        return " or ".join([listed, *blank])


def _is_brief(values: tuple[str, ...] | list[str]) -> bool:
    return len(values) == 1 or (len(values) <= _FEW and sum(map(len, values)) <= _BRIEF)
