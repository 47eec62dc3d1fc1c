"""Why a column cannot be predicted in the way that was asked for."""

from cartstudio.tree.core.columns import number_text
from cartstudio.wording.lists import listing
from cartstudio.wording.numbers import with_decimal_mark
from cartstudio.wording.sentences.template import Plural, Sentence


def _cut(cut: float) -> str:
    return with_decimal_mark(number_text(cut))


def _any_of(values: tuple[str, ...]) -> str:
    return listing(values, "or")


SENTENCES: dict[str, Sentence] = {
    "no_average": Sentence("{target} does not hold numbers, so it has no average."),
    "constant": Sentence("{target} does not vary, so there is nothing to predict."),
    "too_large": Sentence("{target} holds a number too large to average, beyond 1e50."),
    "one_value": Sentence(
        "{target} has only one value, {value}, so there is nothing to tell apart."
    ),
    "no_values": Sentence("{target} has no values, so there is nothing to tell apart."),
    "many_numbers": Plural(
        "{target} holds {count} different number; divide it into ranges to predict it.",
        "{target} holds {count} different numbers; divide it into ranges to predict it.",
    ),
    "many_times": Plural(
        "{target} holds {count} different time; give it as a number, such as minutes, "
        "to predict it.",
        "{target} holds {count} different times; give it as a number, such as minutes, "
        "to predict it.",
    ),
    "many_values": Plural(
        "{target} has {count} different value, and a tree can tell apart at most {most}.",
        "{target} has {count} different values, and a tree can tell apart at most {most}.",
    ),
    "no_ranges": Sentence("{target} does not hold numbers, so it has no ranges."),
    "number_of_ranges": Sentence("{target} must be divided into 2 to {most} ranges."),
    "empty_first_range": Sentence("No row has {target} up to {high}; move that cut.", high=_cut),
    "empty_range": Sentence(
        "No row has {target} over {low} to {high}; move that cut.", low=_cut, high=_cut
    ),
    "empty_last_range": Sentence("No row has {target} over {low}; move that cut.", low=_cut),
    "no_classes": Sentence("{target} is a number, so it has no classes."),
    "no_chances": Sentence("{target} is a number, so it has no chances."),
    "nothing_to_look_for": Sentence("{target} is a number, so it has no class to look for."),
    "no_lengths_of_time": Sentence(
        "{column} cannot say how long each row was watched, as it does not hold numbers."
    ),
    "negative_times": Plural(
        "{column} must say how long each row was watched, but {count} row has a time below 0.",
        "{column} must say how long each row was watched, but {count} rows have a time below 0.",
    ),
    "no_events": Sentence(
        "No row with a time in {column} has the value {value} in {target}, so there is no event "
        "to learn from."
    ),
    "no_time_passes": Sentence("{column} must say how long each row was watched, but it is all 0."),
    "late_horizon": Sentence(
        "No row was watched for as long as {horizon} in {column}. Choose an earlier horizon.",
        horizon=_cut,
    ),
    "date_as_duration": Sentence(
        "{column} holds dates, not how long each row was watched. Add a column with the days "
        "between the start and the end, and use that."
    ),
    "looks_for_the_event": Sentence(
        "With a follow-up time, the tree looks for the event in {target}, and for no class."
    ),
    "no_event": Plural(
        "{target} must say whether something happened, with two values, but it has {count}.",
        "{target} must say whether something happened, with two values, but it has {count}.",
    ),
    "no_two_arms": Plural(
        "{column} must have two values, for the treated and the control group, but it has {count}.",
        "{column} must have two values, for the treated and the control group, but it has {count}. "
        "Filter the rows to two of them, or merge the treatments into one.",
    ),
    "no_control": Sentence(
        "Say which value of {column} marks the control group (control): {values}.", values=_any_of
    ),
    "no_such_value": Sentence("No row of {column} has the value {value}."),
    "no_known_order": Sentence(
        "The values of {target} have no known order. List them from the lowest to the highest "
        "(scale)."
    ),
    "too_few_steps": Plural(
        "Ordered classes need at least three steps, but {target} has {count}.",
        "Ordered classes need at least three steps, but {target} has {count}.",
    ),
    "no_such_class": Sentence("{target} has no class called {name}."),
}
