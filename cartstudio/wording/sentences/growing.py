"""The stages of growing, checking and editing a tree, and what can stop them."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
