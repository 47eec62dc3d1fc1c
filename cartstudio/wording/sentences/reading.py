"""What was met while a file's format was read."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
