"""What the check-up found about a table's columns, and the roles that it gave them."""

from cartstudio.messages import Some
from cartstudio.wording.lists import listing, named, some_listed
from cartstudio.wording.sentences.template import Plural, Sentence


def _any_of(names: Some) -> str:
    return listing(names["first"], "or", count=names["count"])


SENTENCES: dict[str, Sentence] = {
    # These are the reasons for a column's role.
    "empty": Sentence("{column} is empty; it is set aside."),
    "constant": Sentence("{column} has the same value in every row; it is set aside."),
    "free_text": Sentence(
        "{column} is free text, which seldom repeats from row to row; it is set aside."
    ),
    "rare_values": Sentence(
        "{column} has too many values that occur only once for a rule to list; it is set aside."
    ),
    "added": Sentence("{column} was added when this file was classified; it is set aside."),
    "names_rows": Sentence(
        "{column} looks like an identifier, as few rows share a value; it is set aside."
    ),
    "numbers_rows": Sentence(
        "{column} looks like an identifier, as it numbers the rows; it is set aside."
    ),
    "needed_numbers": Sentence(
        "{column} looks like an identifier, as it numbers the rows, but it is used because "
        "nothing else can be."
    ),
    "may_number_rows": Sentence(
        "{column} has a different whole number in each row, so check that it is not an identifier."
    ),
    "repeated_identifier": Sentence("{column} looks like an identifier; it is set aside."),
    "groups": Sentence(
        "{column} says which rows belong together, so they stay together in every check; it is "
        "set aside."
    ),
    "counts": Sentence("{column} is taken as the number of rows that each line stands for."),
    "weights": Sentence("{column} gives each row its weight in shares and scores."),
    "duration": Sentence("{column} is taken as the time for which each row was watched."),
    "treatment": Sentence("{column} says which rows were treated, and which were the control."),
    "likely_weights": Sentence(
        "{column} looks like a weight for each row, so it is set aside. The rows are not weighted."
    ),
    "copy_of_target": Sentence(
        "{column} gives the answer away, as it matches {target} one to one; it is set aside.",
        target=named,
    ),
    "follows_target": Sentence(
        "{column} gives the answer away, as it has a value for only one class of {target}; it is "
        "set aside.",
        target=named,
    ),
    "settles_target": Sentence(
        "{column} gives the answer away, as each of its values settles {target}; it is set aside.",
        target=named,
    ),
    "multiple_of_target": Sentence(
        "{column} gives the answer away, as it is a multiple of {target}; it is set aside.",
        target=named,
    ),
    "shares_source": Sentence(
        "{column} shares its source with {target}, so it would give the answer away; it is set "
        "aside.",
        target=named,
    ),
    "follow_up_time": Sentence(
        "{column} looks like how long each row was watched, which is known only afterwards; it is "
        "set aside. To predict when {target} happens, make it the follow-up time (duration).",
        target=named,
    ),
    "ends_follow_up": Sentence(
        "{column} seems to say whether {target} ended in an event or was cut short; it is set "
        "aside. To allow for that, predict it, with {target} as the follow-up time (duration).",
        target=named,
    ),
    "during_follow_up": Sentence(
        "{column} never runs past the end of the follow-up, so it seems to be known only "
        "afterwards; it is set aside."
    ),
    "likely_treatment": Sentence(
        "{column} looks like the groups of a trial. To find for whom it changes {target}, name it "
        "as the treatment.",
        target=named,
    ),
    "needed_leak": Sentence(
        "{column} gives the answer away, but it is used because nothing else can be."
    ),
    "matches_target": Sentence(
        "{column} matches {target} one to one, so check that it does not give the answer away.",
        target=named,
    ),
    "nearly_target": Sentence(
        "{column} nearly gives {target} away, so check that it is known before the answer is.",
        target=named,
    ),
    "term_of_target": Sentence(
        "{target} can be worked out from {column} and other columns, so check that they are known "
        "before the answer is.",
        target=named,
    ),
    "telling_blanks": Sentence(
        "{column} nearly gives {target} away by being blank or not, so check that it is known "
        "before the answer is.",
        target=named,
    ),
    "dates_leak": Sentence(
        "{column} dates a column that gives {target} away, so it may do so too.", target=named
    ),
    # These are about rows.
    "uncounted_lines": Plural(
        "{count} line with no count was left out.", "{count} lines with no count were left out."
    ),
    "clock": Sentence(
        "{column} is the table’s clock. It is not used to predict, and the tree is checked on "
        "later rows than it was grown on."
    ),
    "needed_clock": Sentence(
        "{column} is the table’s clock, and nothing else can be used to predict. The tree is "
        "checked on later rows than it was grown on."
    ),
    "look_alikes": Plural(
        "{count} row is a copy or near copy of others, so they stay together in every check.",
        "{count} rows are copies or near copies of one another. Those that are alike stay "
        "together in every check.",
    ),
    # These say why a column cannot play a role.
    "target_with_role": Sentence("{column} is being predicted, so it cannot have another role."),
    "already_counts": Sentence("{column} gives the counts, so it cannot have another role."),
    "already_weights": Sentence("{column} gives the weights, so it cannot have another role."),
    "latest_is_category": Sentence(
        "{column} cannot say which rows are the latest, as it holds neither numbers nor dates."
    ),
    "counts_with_fractions": Sentence(
        "{column} cannot give the counts, as it has fractions; use it as weights."
    ),
    "too_many_counted": Sentence(
        "{column} counts more than {most} rows, which is the most that a tree can be grown on; "
        "use it as weights."
    ),
    "counts_not_numbers": Sentence("{column} cannot give the counts, as it does not hold numbers."),
    "counts_infinite": Plural(
        "{column} cannot give the counts, as it is not a number in {count} row.",
        "{column} cannot give the counts, as it is not a number in {count} rows.",
    ),
    "counts_negative": Plural(
        "{column} cannot give the counts, as it is negative in {count} row.",
        "{column} cannot give the counts, as it is negative in {count} rows.",
    ),
    "counts_all_zero": Sentence(
        "{column} cannot give the counts, as it is 0 or blank in every row."
    ),
    "weights_not_numbers": Sentence(
        "{column} cannot give the weights, as it does not hold numbers."
    ),
    "weights_infinite": Plural(
        "{column} cannot give the weights, as it is not a number in {count} row.",
        "{column} cannot give the weights, as it is not a number in {count} rows.",
    ),
    "weights_negative": Plural(
        "{column} cannot give the weights, as it is negative in {count} row.",
        "{column} cannot give the weights, as it is negative in {count} rows.",
    ),
    "weights_all_zero": Sentence(
        "{column} cannot give the weights, as it is 0 or blank in every row."
    ),
    # These are about a table that lacks what is needed.
    "no_such_column": Sentence(
        "There is no column called {missing}; the columns are {present}.",
        missing=_any_of,
        present=some_listed,
    ),
    "no_needed_column": Sentence(
        "There is no column called {missing}, which the tree needs.", missing=_any_of
    ),
    "no_offered_column": Sentence(
        "There is no column called {missing}, which is among those that the tree may use.",
        missing=_any_of,
    ),
    "no_truth_column": Sentence(
        "There is no column called {missing}, which holds the true answers.", missing=_any_of
    ),
    "no_grown_column": Sentence(
        "There is no column called {missing}, which the tree was grown on.", missing=_any_of
    ),
    "no_counts_column": Sentence(
        "There is no column called {missing}, which should give the counts.", missing=_any_of
    ),
    "no_weights_column": Sentence(
        "There is no column called {missing}, which should give the weights.", missing=_any_of
    ),
    "no_groups_column": Sentence(
        "There is no column called {missing}, which should say which rows belong together.",
        missing=_any_of,
    ),
    "no_latest_column": Sentence(
        "There is no column called {missing}, which should say which rows are the latest.",
        missing=_any_of,
    ),
    "no_duration_column": Sentence(
        "There is no column called {missing}, which should say how long each row was watched.",
        missing=_any_of,
    ),
    "no_treatment_column": Sentence(
        "There is no column called {missing}, which should say which rows were treated.",
        missing=_any_of,
    ),
    "no_usable_column": Sentence("There is no usable column to predict {target} from."),
    "not_a_frame": Sentence("A table (DataFrame) is needed, not a {given}."),
    "repeated_name": Sentence("More than one column is called {name}."),
    "one_column": Sentence(
        "The table has only one column, and a tree needs one to predict and one to go by."
    ),
    "one_row": Sentence("The table needs at least two rows to grow a tree from."),
}
