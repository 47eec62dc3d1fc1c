"""Why a setting is refused."""

from functools import partial

from cartstudio.wording.lists import listing, quoted
from cartstudio.wording.sentences.template import Sentence
from cartstudio.wording.settings import method_name

SENTENCES: dict[str, Sentence] = {
    "bad_max_depth": Sentence(
        "The greatest depth (max_depth) must be a whole number, {least} or more."
    ),
    "bad_min_split": Sentence(
        "The number of rows needed to split (min_split) must be a whole number, {least} or more."
    ),
    "bad_min_leaf": Sentence(
        "The number of rows needed in a leaf (min_leaf) must be a whole number, {least} or more."
    ),
    "bad_leaves": Sentence(
        "The number of leaves (leaves) must be a whole number, {least} or more."
    ),
    "bad_folds": Sentence("The number of folds (folds) must be a whole number, {least} or more."),
    "bad_seed": Sentence("The seed (seed) must be a whole number, {least} or more."),
    "bad_choice": Sentence(
        "The setting {name} must be {choices}, not {value}.", choices=partial(listing, joiner="or")
    ),
    "bad_holdout": Sentence("The share of rows held out must be between 0 and 0.9."),
    "bad_confidence": Sentence("The confidence must be above 0 and at most 0.5."),
    "latest_without_holdout": Sentence(
        "To hold out the latest rows (latest), also give the share to hold out (holdout)."
    ),
    "duration_and_treatment": Sentence(
        "A tree can use a follow-up time (duration) or a treatment, but not both."
    ),
    "horizon_without_duration": Sentence(
        "To give a time (horizon), also name the column of follow-up times (duration)."
    ),
    "bad_horizon": Sentence("The time (horizon) must be a number above 0."),
    "control_without_treatment": Sentence(
        "To name the control group (control), also name the column of groups (treatment)."
    ),
    "second_column_and_ranges": Sentence(
        "Ranges cannot be predicted together with a follow-up time or a treatment."
    ),
    "event_alone": Sentence(
        "To name the event, also name a column of follow-up times (duration) or groups (treatment)."
    ),
    "second_column_and_order": Sentence(
        "Ordered classes cannot be predicted together with a follow-up time or a treatment."
    ),
    "scale_without_order": Sentence(
        "A list of steps (scale) is only for ordered classes (outcome) that are not ranges."
    ),
    "bad_scale": Sentence("The steps (scale) must be a list, with each value given once."),
    "method_needs_no_order": Sentence("Ordered classes can only be grown by the method cart."),
    "priors_need_no_order": Sentence("Ordered classes cannot be given class shares (priors)."),
    "costs_need_no_order": Sentence(
        "Ordered classes cannot be given costs, as a mistake costs the steps by which it is off."
    ),
    "criterion_needs_no_order": Sentence(
        "Ordered classes are split by the spread of their steps, and not by entropy."
    ),
    "bad_prior": Sentence("Each class's share (prior) must be a number above 0."),
    "costs_not_by_pair": Sentence("Costs must be given for pairs of (true class, answer)."),
    "bad_cost": Sentence("A cost must be a number and cannot be negative."),
    "number_and_ranges": Sentence("Predict either the number or its ranges, not both."),
    "too_few_ranges": Sentence("The number of ranges must be 2 or more."),
    "bad_ranges": Sentence("Ranges need a whole number of ranges, or a list of cut points."),
    "method_needs_classes": Sentence(
        "{method} can be used only for classes, and {target} is a number. "
        "Divide it into ranges, or do without.",
        method=method_name,
    ),
    "priors_need_classes": Sentence(
        "Class shares (priors) can be used only for classes, and {target} is a number. "
        "Divide it into ranges, or do without."
    ),
    "costs_need_classes": Sentence(
        "Costs of mistakes can be used only for classes, and {target} is a number. "
        "Divide it into ranges, or do without."
    ),
    "entropy_needs_classes": Sentence(
        "Entropy can be used only for classes, and {target} is a number. "
        "Divide it into ranges, or do without."
    ),
    "prior_missing": Sentence("The class {name} needs a share (prior)."),
    "right_answer_costs": Sentence("A right answer must cost 0."),
    "mistakes_are_free": Sentence("At least one wrong answer for {name} must cost more than 0."),
    # Cut-offs
    "bad_cut_off_share": Sentence("A share must be above 0% and at most 100%."),
    "bad_cut_off_rows": Sentence("A number of rows must be a whole number from 1 up."),
    "prices_missing": Sentence("A profit needs both the value of a hit and a contact's cost."),
    "two_values": Sentence("Give either one value for every hit or a column of values, not both."),
    "bad_success": Sentence("A rate of success must be above 0% and at most 100%, such as 20%."),
    "value_not_numbers": Sentence("{column} cannot give each row's value, as it holds no amounts."),
    "value_follows_target": Sentence(
        "{column} cannot give each row's value, as it gives away {target}. Choose a column that "
        "is known before the contact."
    ),
    "bad_prices": Sentence("A hit's value must be above 0, and a contact's cost 0 or more."),
    # Translators: the examples are typed in English, so leave them as they are.
    "not_a_cut_off": Sentence(
        "{text} is not a cut-off: write a share such as 15%, a number such as 500 rows, "
        "“find 90%” or “chance 70%”.",
        text=quoted,
    ),
    "not_for_an_event": Sentence(
        "This choice of {setting} needs classes, and cannot be used with a follow-up time."
    ),
    "cut_off_for_a_number": Sentence(
        "A cut-off needs a class to look for, and {target} is a number."
    ),
    "cut_off_without_class": Sentence(
        "A cut-off needs a class to look for: choose one of {target}."
    ),
}
