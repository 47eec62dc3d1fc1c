"""Where the table, its headings and its columns were found within a file."""

from cartstudio.wording.sentences.template import Sentence

SENTENCES: dict[str, Sentence] = {}
