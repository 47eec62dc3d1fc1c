"""The sentences for the errors, notices and stages of work that the lower layers report.

The kind `files.in_use` is the entry `in_use` of `SENTENCES` in the module `files` here.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from cartstudio.wording.sentences.template import Sentence

TOPICS = (
    "checkup",
    "editing",
    "files",
    "growing",
    "layout",
    "preparing",
    "projects",
    "reading",
    "scoring",
    "settings",
    "targets",
    "treatment",
    "values",
)


def sentences_of(topic: str) -> Mapping[str, Sentence]:
    if topic not in TOPICS:  # A kind may come from a project file, and must not name a module.
        raise KeyError(topic)
    sentences: Mapping[str, Sentence] = import_module(f"{__name__}.{topic}").SENTENCES
    return sentences


def sentence_for(kind: str, facts: Mapping[str, Any]) -> str:
    topic, _, name = kind.partition(".")
    return sentences_of(topic)[name].filled(facts)
