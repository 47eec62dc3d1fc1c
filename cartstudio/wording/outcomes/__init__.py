"""The text that differs by the kind of outcome. Each kind has a module, and `words_for` picks."""

from cartstudio.tree.core.target import Kind
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.names import ROW_WORDS, RowWords
from cartstudio.wording.outcomes.base import OutcomeWords
from cartstudio.wording.outcomes.classes.words import ClassWords
from cartstudio.wording.outcomes.effect.words import EffectWords
from cartstudio.wording.outcomes.number import NumberWords
from cartstudio.wording.outcomes.ordered import OrderedWords
from cartstudio.wording.outcomes.survival.words import SurvivalWords

_WORDS: dict[Kind, type[OutcomeWords]] = {
    "classes": ClassWords,
    "number": NumberWords,
    "effect": EffectWords,
    "ordered": OrderedWords,
    "survival": SurvivalWords,
}


def words_for(tree: Tree, rows: RowWords = ROW_WORDS["row"]) -> OutcomeWords:
    return _WORDS[tree.outcome.kind](tree, rows)
