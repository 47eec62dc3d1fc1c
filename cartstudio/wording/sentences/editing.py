"""Why an edit of a tree by hand cannot be made."""

from cartstudio.wording.lists import quoted
from cartstudio.wording.numbers import in_region
from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {
    "growing": Sentence("Growing the tree"),
    "already_a_leaf": Sentence("This box is not split."),
    "one_value": Sentence("These rows have one value, or no column can divide them."),
    "one_course": Sentence("These rows all fared alike, or no column can divide them."),
    "one_class": Sentence("These rows are of one class, or no column can divide them."),
    "too_weak": Sentence("No further split here is strong enough; try Split once on a segment."),
    "empty_branch": Sentence("That would leave a branch with no rows."),
    "outside_the_rows": Sentence(
        "That would leave a branch with no rows: here {name} runs from {low} to {high}.",
        low=in_region,
        high=in_region,
    ),
    "none_between": Sentence(
        "That would leave a branch with no rows: none here is over {low} and up to {high}.",
        low=in_region,
        high=in_region,
    ),
    "not_a_value": Sentence("{text} is not a value of {name}.", text=quoted),
}
