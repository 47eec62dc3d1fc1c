"""Bringing a project of version 2 up to date. One of version 1 is first made into version 2.

Each change of the format is one small function. It is listed in `_CONTENT_STEPS` if project.json
holds all that it needs. One that needs the trees or the rows is called by `opening`.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from cartstudio.messages import Message
from cartstudio.notices import SAVED_TEXT
from cartstudio.project.file.notices import holders_of_notices
from cartstudio.project.file.old_roles import give_each_column_a_role
from cartstudio.project.file.version_1 import replace_old_rules
from cartstudio.tree.core.columns import as_text
from cartstudio.tree.core.few_numbers import FEWEST_COUNTS


def upgrade(content: dict[str, Any]) -> None:
    """Changes the content of project.json in place, before it is checked."""
    for step in _CONTENT_STEPS:
        step(content)


def _give_notices_a_kind(content: dict[str, Any]) -> None:
    """They were saved as English templates, and go on showing that text."""
    for holder, key in holders_of_notices(content):
        for notice in holder[key]:
            with suppress(AttributeError, LookupError, TypeError):  # It opens as an unknown notice.
                notice["facts"] = {**notice.get("facts", {}), "template": notice["template"]}
                label = notice.get("remedy_label")
                saved = msgspec.to_builtins(Message.of_text(label)) if label else None
                notice.update(kind=SAVED_TEXT, remedy_label=saved)


# Not translated: these are the names that version 2 saved.
def _number_the_classes_of_the_score(content: dict[str, Any]) -> None:
    """A tree-only file's score named its classes in English, such as `Yes (1)` or `Grade 3`."""
    with suppress(AttributeError, LookupError, TypeError, ValueError):  # The check finds damage.
        score = content["origin"]["score"]
        classes = [as_text(label) for label in content["target"]["labels"]]
        for key in ("commonest", "rarest", "looking_for"):
            if (name := score.get(key)) is not None:
                bare = {"No (0)": "0", "Yes (1)": "1"}.get(name, name.rpartition(" ")[2])
                score[key] = classes.index(name if name in classes else bare)


def _keep_one_score(content: dict[str, Any]) -> None:
    """A tree-only file kept the score of a number under a key of its own."""
    origin = content.get("origin")
    if isinstance(origin, dict) and (score := origin.pop("number_score", None)):
        origin["score"] = score


def _keep_numbered_classes(content: dict[str, Any]) -> None:
    """A count of few values was taken for classes, and must stay so when the tree is regrown."""
    settings = content["settings"]["plain"]
    numbers = [each for each in content["target"]["labels"] if type(each) is int]
    if len(numbers) >= FEWEST_COUNTS and settings.get("outcome", "auto") == "auto":
        settings["outcome"] = "classes"


_CONTENT_STEPS: tuple[Callable[[dict[str, Any]], None], ...] = (
    _give_notices_a_kind,
    _number_the_classes_of_the_score,
    _keep_one_score,
    replace_old_rules,
    give_each_column_a_role,
    _keep_numbered_classes,
)
