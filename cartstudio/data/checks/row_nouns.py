"""What one row of a table stands for, such as a customer, as its identifier's heading tells."""

import re
from typing import Literal, get_args

from cartstudio.data import hints
from cartstudio.data.checks.roles import Roles
from cartstudio.data.values.spelling import heading_key

# Not translated: these are keys, which projects save. `wording/names.py` has their words.
RowNoun = Literal[
    "row", "customer", "patient", "respondent", "employee", "student", "person", "loan", "order"
]
ROW_NOUNS: tuple[RowNoun, ...] = get_args(RowNoun)


def noun_in_heading(heading: str) -> RowNoun | None:
    """`CustomerID` and `nr pacjenta` tell a noun, but `customer_order_id` does not."""
    around = f"{hints.pattern('nouns.identifier')}?"
    key = heading_key(heading).replace(".", "").replace("-", "")
    for noun in ROW_NOUNS[1:]:
        if re.fullmatch(around + hints.pattern(f"nouns.{noun}") + around, key):
            return noun
    return None


def hinted_noun(roles: Roles) -> RowNoun:
    """An identifier that repeats tells nothing, as a patient's six visits are not six patients."""
    told = {
        noun_in_heading(name)
        for name, each in roles.columns.items()
        if each.role == "identifier" and each.reason != "checkup.repeated_identifier"
    }
    nouns = [noun for noun in told if noun]
    return nouns[0] if len(nouns) == 1 else "row"
