"""Scoring new rows, checking a tree on them and comparing two trees."""

from cartstudio.messages import Some
from cartstudio.wording.lists import listing, named, rows_named
from cartstudio.wording.sentences.template import Plural, Sentence


def _any_of(names: Some) -> str:
    return listing(names["first"], "or", count=names["count"])


SENTENCES: dict[str, Sentence] = {
    # Classifying
    "classifying": Sentence("Classifying the rows"),
    "missing_columns": Sentence(
        "{file} has no column called {columns}, which the tree needs.", columns=_any_of
    ),
    "no_values": Sentence(
        "{file} has no numbers under {column}, so its rows have no expected gain and are ranked "
        "by their chance."
    ),
    "no_score": Sentence("There is no score: {reason}"),
    "no_known_class": Sentence("There is no score: no row has a {column} that the tree knows."),
    "no_score_on_placeholder": Sentence(
        "There is no score: {target} is the same in every new row, which looks like a placeholder.",
        target=named,
    ),
    "unknown_count_as_wrong": Plural(
        "The score counts as wrong {count} row whose {column} the tree has never seen.",
        "The score counts as wrong {count} rows whose {column} the tree has never seen.",
    ),
    # Training rows in another file
    "all_seen": Plural(
        "The {count} row of {file} is also a training row, so it is not scored: that only "
        "flatters a tree.",
        "All {count} rows of {file} are also training rows, so they are not scored: that only "
        "flatters a tree.",
    ),
    "some_seen": Plural(
        "{count} row of {file} was also among the training rows, and not scored: {rows}.",
        "{count} rows of {file} were also among the training rows, and not scored: {rows}.",
        rows=rows_named,
    ),
    "groups_seen": Plural(
        "{file} shares its {column} with training rows in {count} row, so its score may flatter "
        "the tree.",
        "{file} shares its {column} with training rows in {count} rows, so its score may flatter "
        "the tree.",
    ),
    # Checking on a newer file
    "comparing": Sentence("Comparing the rows with training"),
    "no_rows_to_check": Sentence("There are no rows to check the tree on."),
    "no_known_training_row": Sentence("No training row has a {column} that the tree knows."),
    "cannot_check_itself": Sentence("{file} cannot check a tree that was grown on these rows."),
    "only_training_rows": Sentence(
        "There is no verdict: these are the rows that the tree was grown on."
    ),
    "may_hold_training_rows": Sentence(
        "There is no verdict: the file may hold the training rows, and the tree holds only if it "
        "does not. Check the new rows alone, or use the tree together with its training rows."
    ),
    "no_verdict_on_placeholder": Sentence(
        "There is no verdict: {column} is the same in every new row, which looks like a "
        "placeholder."
    ),
    "not_watched_long_enough": Sentence(
        "There is no verdict: no new row has been watched up to the tree's time yet. Move that "
        "time earlier on the Tree page (horizon), and check again."
    ),
    "training_rows_taken_off": Plural(
        "The file's counts show that it holds the {count} training row, so it was taken off its "
        "segment's result.",
        "The file's counts show that it holds the {count} training rows, so they were taken off "
        "each segment's result.",
    ),
    "checked_without_rows": Sentence(
        "This tree was saved without its rows, so columns cannot be compared. If the file holds "
        "only some of the training rows, they cannot be found, and flatter the tree."
    ),
    "no_weights": Sentence("The file has no {column}, so rows are simply counted."),
    "unknown_classes": Plural(
        "{count} row has a {column} that the tree has never seen.",
        "{count} rows have a {column} that the tree has never seen.",
    ),
    # Comparing two trees
    "same_answers": Sentence("Both trees give every row the same answer, so neither is ahead."),
    "unlike_trees": Sentence("These trees do not predict the same thing for the same rows."),
    "edited_tree_has_no_score": Sentence(
        "An edited tree has no score of its own from the folds; hold out rows or test on another "
        "file to compare it."
    ),
    "not_both_checked": Sentence("The scores can be compared once both trees have been checked."),
    "checked_differently": Sentence(
        "The trees were checked on different rows, so their scores cannot be compared; check both "
        "in the same way."
    ),
}
