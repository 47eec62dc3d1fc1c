"""Why a step that prepares a table cannot be taken, and what came of one."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
