"""Scoring new rows, checking a tree on them and comparing two trees."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
