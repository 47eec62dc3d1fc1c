"""How a column's values were read."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
