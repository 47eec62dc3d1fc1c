"""What the lower layers have to tell the user, as facts. `wording` makes the sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict


@dataclass(frozen=True)
class Message:
    """A kind of sentence from `wording.sentences`, with the facts that fill its places.

    `str()` gives the sentence, in the language that is in use at that moment.
    """

    kind: str
    facts: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        # Python's users print errors and notices, so this one import has to point upwards.
        from cartstudio.wording.sentences import sentence_for

        return sentence_for(self.kind, self.facts)

    @classmethod
    def of_text(cls, text: str) -> "Message":
        """Return a message that shows a finished sentence, such as one that an old project
        saved.
        """
        return cls("projects.saved_text", {"template": "{text}", "text": text})


def message(kind: str, /, **facts: object) -> Message:
    return Message(kind, plain(facts))


class Some(TypedDict):
    """The first few of many things. A message keeps no more of them than it can show."""

    first: list[Any]
    count: int


def some(items: Sequence[Any] | Any, most: int = 4) -> Some:
    """`items` is a sequence or an array."""
    return {"first": plain(items[:most]), "count": len(items)}


class Rows(Some):
    """Row numbers in rising order. The last one shows whether they form an unbroken run."""

    last: int


def some_rows(numbers: Sequence[int] | Any, most: int = 5) -> Rows:
    return {**some(numbers, most), "last": int(numbers[-1])}


class Example(TypedDict):
    """What some cells of a column hold, and the rows that they are in."""

    text: str
    rows: Rows


class Examples(TypedDict):
    first: list[Example]
    all_rows: Rows | None  # It is given only if there are more texts than the first.


def plain(value: Any) -> Any:
    """Return the value in the types that JSON has, so that a fact is the same after it is saved."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    return value.tolist() if hasattr(value, "tolist") else value


def restored(fact: Any) -> Any:
    """Return a fact that was read from JSON, in which any message within it is a `Message`
    again.
    """
    if isinstance(fact, list):
        return list(map(restored, fact))
    if not isinstance(fact, dict):
        return fact
    parts = {key: restored(each) for key, each in fact.items()}
    return Message(**parts) if parts.keys() == {"kind", "facts"} else parts
