"""Saving and opening projects."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
