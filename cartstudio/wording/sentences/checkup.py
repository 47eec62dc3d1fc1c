"""What the check-up found about a table's columns, and the roles that it gave them."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
