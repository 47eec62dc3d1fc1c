"""Why a setting is refused."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
