"""The stages of growing, checking and editing a tree, and what can stop them."""

from cartstudio.wording.lists import answer, named, some_listed, some_named
from cartstudio.wording.numbers import percent
from cartstudio.wording.sentences.template import Plural, Sentence
from cartstudio.wording.values import amount_text

SENTENCES: dict[str, Sentence] = {
    # Choosing the rows to check on
    "one_group": Sentence(
        "All the training rows are in one group of {column}, so none is left to check the tree "
        "on; keep rows together by another column, or by none."
    ),
    "one_group_of_copies": Sentence(
        "All the training rows are in one group, so none is left to check the tree on; keep rows "
        "together by another column, or by none."
    ),
    "too_few_rows": Sentence("There are too few rows to hold that share of them out."),
    "too_few_groups": Sentence(
        "There are too few groups of {column} to hold that share of them out."
    ),
    "class_held_out": Sentence(
        "Every row of {name} would be held out, so the tree could not learn it; hold out fewer "
        "rows, or other ones."
    ),
    "rows_end_together": Sentence(
        "All or most rows end at the same {time}, so the latest cannot be held out.", time=named
    ),
    "groups_end_together": Sentence(
        "All or most groups of {column} end at the same {time}, so the latest cannot be held out.",
        time=named,
    ),
    "no_known_answer": Sentence("No row has a {target} that the tree knows."),
    "predicts_itself": Sentence("{name} cannot be used to predict itself."),
    # Stages
    "ranking": Sentence("Ranking the columns"),
    "sorting": Sentence("Sorting the rows"),
    "growing": Sentence("Growing the tree"),
    "checking": Sentence("Checking on rows it has not seen"),
    "checking_columns": Sentence("Checking the columns"),
    "resampling": Sentence("Resampling the rows"),
    "growing_resamples": Sentence("Growing on resampled rows"),
    # How the tree came to be
    "blank_targets": Plural(
        "{count} row with a blank {target} was left out of growing.",
        "{count} rows with a blank {target} were left out of growing.",
        target=answer,
    ),
    "only_describes": Plural(
        "With only {count} row, the tree just describes that row, and may not hold for others.",
        "With only {count} rows, the tree just describes those rows, and may not hold for others.",
    ),
    "nothing_better": Sentence(
        "The search found nothing better than the ordinary tree, so it kept that tree."
    ),
    "no_weight": Plural(
        "{count} row whose weight is blank or not above 0 was left out.",
        "{count} rows whose weight is blank or not above 0 were left out.",
    ),
    "divided": Plural(
        "{target} is a number, so it was put into {count} range.",
        "{target} is a number, so it was divided into {count} ranges with about equal numbers of "
        "rows.",
    ),
    "balanced": Sentence(
        "Always answering {common} is hard to beat, so the classes were given equal weight to "
        "show where {rare} is more likely."
    ),
    "use_own_shares": Sentence("Use the data's own shares"),
    "lonely_classes": Plural(
        "{classes} has only one row, too few to learn and check.",
        "{classes} each have only one row, too few to learn and check.",
        classes=some_listed,
    ),
    "off_scale": Plural(
        "{column} has an answer that is off its scale in {count} row, which is left out: "
        "{classes}.",
        "{column} has an answer that is off its scale in {count} rows, which are left out: "
        "{classes}.",
        classes=some_listed,
    ),
    "folds_of_a_row": Plural(
        "With so few rows, the check used {count} fold of one row.",
        "With so few rows, the check used {count} folds of one row.",
    ),
    "folds_of_a_group": Plural(
        "With so few groups, the check used {count} fold of one group.",
        "With so few groups, the check used {count} folds of one group.",
    ),
    "extreme_outcomes": Plural(
        "{share} of all the variation in {target} comes from {count} row, as far out as "
        "{furthest}. Such values steer the averages: check them, or predict ranges.",
        "{share} of all the variation in {target} comes from {count} rows, as far out as "
        "{furthest}. Such values steer the averages: check them, or predict ranges.",
        share=percent,
        furthest=amount_text,
    ),
    # Why a tree has no split
    # Translators: the reason is a whole sentence.
    "nothing_to_split": Sentence("{reason} Tick more columns, or predict another."),
    "lift_limits": Sentence("Lift the limits"),
    "next_is_too_large": Plural(
        "The next tree has {count} leaf, more than the {allowed} allowed.",
        "The next tree has {count} leaves, more than the {allowed} allowed.",
    ),
    "no_split_holds_up": Plural(
        "With this {count} row, no split did clearly better on rows the tree had not seen.",
        "With these {count} rows, no split did clearly better on rows the tree had not seen.",
    ),
    "no_evidence": Plural(
        "With this {count} row, no split does clearly better than luck would.",
        "With these {count} rows, no split does clearly better than luck would.",
    ),
    "show_anyway": Plural("Show {count} segment anyway", "Show {count} segments anyway"),
    # Why a leaf was not split
    "no_rows_here": Sentence("No training row came this way, so it answers as the node above."),
    "one_value": Sentence("All its rows are {value}.", value=amount_text),
    "one_course": Sentence("All its rows fared alike."),
    "no_follow_up": Plural(
        "{count} row has a blank in {column}, and is left out. If it is still being watched, "
        "enter how long it has been, or the shares will be too high.",
        "{count} rows have a blank in {column}, and are left out. If they are still being "
        "watched, enter how long they have been, or the shares will be too high.",
    ),
    "one_class": Sentence("All its rows are {name}."),
    "too_deep": Sentence("It is at the greatest depth allowed, {depth}."),
    "too_small": Plural(
        "It has {count} row, and a split needs {needed}.",
        "It has {count} rows, and a split needs {needed}.",
    ),
    "c45_kept_no_split": Sentence("C4.5 found no split here that was worth keeping."),
    "stopped_early": Sentence(
        "With this many rows, growing stops where further splits add next to nothing."
    ),
    "branches_too_small": Plural(
        "No split leaves at least {count} row in every branch.",
        "No split leaves at least {count} rows in every branch.",
    ),
    "alike_or_extreme": Sentence(
        "Its rows are alike in every column used, or their values are all extreme."
    ),
    "rows_alike": Sentence("Its rows are alike in every column used."),
    "notices_withheld": Sentence(
        "Notices about {columns}, which the tree does not use, are left out.", columns=some_named
    ),
}
