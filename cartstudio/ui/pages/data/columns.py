"""What the headings say about the columns of the open table."""

from cartstudio.data.checks.roles import Roles
from cartstudio.data.table import Table
from cartstudio.tree.core.columns import is_ordered
from cartstudio.ui.pages.data.sketch import Sketch, frequencies_in
from cartstudio.wording.catalogue import _
from cartstudio.wording.columns import kind_names, role_names
from cartstudio.wording.names import readable_names


class Columns:
    """Each column is sketched when it first comes into sight, so a wide table costs no more."""

    def __init__(self, table: Table, roles: Roles, target: str | None) -> None:
        self.table = table
        self.roles = roles
        self.target = target
        self.titles = readable_names(tuple(table.frame.columns.tolist()))
        self.frequencies = frequencies_in(table, roles.among(self.titles))
        self._sketches: dict[str, Sketch] = {}

    def sketch(self, name: str) -> Sketch:
        if name not in self._sketches:
            reading = self.table.readings[name]
            self._sketches[name] = Sketch(self.table.frame[name], self.frequencies, reading)
        return self._sketches[name]

    def first_called(self, text: str) -> str:
        """Return the first column whose name holds the text. It is empty if there is none."""
        sought = text.casefold()
        matches = (n for n, title in self.titles.items() if sought in f"{title} {n}".casefold())
        return next(matches, "")

    def is_plain(self, name: str) -> bool:
        """Return whether the tree may split on it, so that its type says more than its role."""
        return name != self.target and self.roles.of(name).role == "predictor"

    def is_unused(self, name: str) -> bool:
        return self.roles.of(name).role in ("identifier", "group", "time", "later", "aside")

    def caption(self, name: str) -> str:
        """Return the type of a predictor, or the role of any other column."""
        if name == self.target:
            return _("To predict")
        if not self.is_plain(name):
            return role_names()[self.roles.of(name).role]
        reading = self.table.readings[name]
        if reading.kind == "number" and reading.is_indicator:
            return _("Yes or no")
        if reading.kind == "category" and is_ordered(self.sketch(name).series):
            return _("In order")
        return kind_names()[reading.kind]

    def hint(self, name: str) -> str:
        """Return the column's real name, what it holds, and why it has its role."""
        why = self.roles.of(name).why(name, self.target or "")
        return "\n".join(filter(None, [name, self.sketch(name).about, why.text if why else ""]))
