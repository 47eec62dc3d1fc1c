"""What the types and the roles of columns are called."""

from cartstudio.data.checks.roles import Role
from cartstudio.data.table import Kind
from cartstudio.wording.catalogue import _, pgettext


def kind_names() -> dict[Kind, str]:
    return {
        "number": pgettext("a column's type", "Number"),
        "category": pgettext("a column's type", "Category"),
        "date": pgettext("a column's type", "Date"),
        "duration": pgettext("a column's type", "Time"),
    }


def role_names() -> dict[Role, str]:
    return {
        "predictor": pgettext("a column's role", "Predictor"),
        "identifier": pgettext("a column's role", "Identifier"),
        "group": pgettext("a column's role", "Group"),
        "count": pgettext("a column's role", "Count"),
        "weight": pgettext("a column's role", "Weight"),
        "time": pgettext("a column's role", "Time stamp"),
        "duration": pgettext("a column's role", "Follow-up time"),
        "treatment": pgettext("a column's role", "Treatment"),
        "later": pgettext("a column's role", "After the treatment"),
        "aside": pgettext("a column's role", "Set aside"),
    }


def role_offers() -> dict[Role, str]:
    """Return each role with what it does, for someone who is choosing one."""
    return {
        "predictor": _("Predictor: the tree may ask about it"),
        "identifier": _("Identifier: it names each row"),
        "group": _("Group: its rows stay together in every check"),
        "count": _("Count: how many rows each line stands for"),
        "weight": _("Weight: how much each row counts"),
        "time": _("Time stamp: the tree is checked on the latest rows"),
        "duration": _("Follow-up time: how long each row was watched"),
        "treatment": _("Treatment: which rows were treated"),
        "later": _("After the treatment: it was recorded later, so it is not used"),
        "aside": _("Set aside: it is not used"),
    }
