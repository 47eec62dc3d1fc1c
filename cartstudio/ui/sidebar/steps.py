"""The steps that prepare the table, each of which can be changed or removed."""

from functools import partial

from cartstudio import words
from cartstudio.ui.commands.prepare_commands import PrepareCommands
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Scroller, framed, row, stack
from cartstudio.wording.steps import step_text


class StepList(Scroller):
    def __init__(self, document: Document, commands: PrepareCommands) -> None:
        super().__init__()
        self._document = document
        self._commands = commands
        self._shown: object = None
        document.pending_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        steps = self._document.steps
        table = self._document.project.source.table
        skipped = table.skipped if table and table.steps == steps else {}
        if self._shown == (steps, skipped):
            return
        self._shown = steps, skipped
        cards = []
        for at, step in enumerate(steps):
            text = label(words.shorten(step_text(step), 140), "note", wraps=True)
            text.setToolTip(tip(step_text(step)))
            why = [label(f"Skipped. {skipped[at]}", "warning", wraps=True)] if at in skipped else []
            links = row(
                button("Change…", partial(self._commands.change, at), "link"),
                button("Remove", partial(self._commands.remove, at), "link"),
                STRETCH,
            )
            cards.append(framed(stack(text, *why, links, margins=(9, 7, 7, 6), gap=2), "card"))
        self.fill(stack(*cards, STRETCH, margins=(8, 2, 8, 2), gap=5))
