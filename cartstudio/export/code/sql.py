"""The tree as one SELECT, for classifying a table where it lives."""

import math
import re
from contextlib import suppress
from functools import partial

from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.errors import CartStudioError
from cartstudio.export.code.dialects import SPOKEN, TypedDialect
from cartstudio.export.code.questions import Among, Cut, Question, questions_at
from cartstudio.export.code.sql_any_type import AnyTypeValues
from cartstudio.export.code.sql_typed import TypedValues
from cartstudio.export.code.sql_values import CleanValues, Quoter, exact_number
from cartstudio.export.options import DIALECTS, ExportOptions
from cartstudio.export.rows.added_columns import free_names
from cartstudio.progress import Progress
from cartstudio.project.new_row_filter import NewRowFilter
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import as_text
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.language import in_english
from cartstudio.wording.lists import listing
from cartstudio.wording.new_rows import clauses_text, withheld_filter_note
from cartstudio.wording.outcomes import words_for


def sql_text(
    project: Project, options: ExportOptions | None = None, progress: Progress | None = None
) -> str:
    options = options or ExportOptions()
    if options.dialect not in DIALECTS:
        known = listing(list(DIALECTS), "or")
        raise CartStudioError(
            _(
                "The SQL dialect must be {known}, not {dialect}.",
                known=known,
                dialect=options.dialect,
            )
        )
    query = partial(_Query, project, options.dialect, progress or Progress(), _("Writing the SQL"))
    with suppress(CartStudioError), in_english():
        return query().text(options.table)
    return query().text(options.table)  # This raises the error again, in the user's language.


class _Query:
    def __init__(self, project: Project, dialect: str, progress: Progress, stage: str) -> None:
        self._stage = stage
        self.tree = project.tree
        self.flagging = project.assessment.flagging
        self.readings = raw_readings(project.source.readings, project.source.scope)
        new_rows = NewRowFilter.of(project)
        self.scope = new_rows.scope
        self.filter_text = clauses_text(new_rows.clauses)
        self.withheld_note = withheld_filter_note(project)
        self.progress = progress
        self.columns = project.tree.schema.columns
        self.title = DIALECTS[dialect]
        self.dialect = SPOKEN[dialect]
        self.quoter = Quoter(self.dialect)
        self.name = self.quoter.name
        self.literal = self.quoter.literal
        self.values: CleanValues = (
            TypedValues(self.dialect, progress, self.tree)
            if isinstance(self.dialect, TypedDialect)
            else AnyTypeValues(self.dialect, progress)
        )

    def text(self, table: str) -> str:
        taken = [*self.readings, *(column.name for column in self.columns)]
        used = [self.columns[at] for at in self.tree.used_columns]
        values = self.values
        values.read(used, self.scope)
        self._refuse_clashing_names()
        is_unreadable = "\n      OR ".join(values.unreadable)
        added = {"note": values.note(), "prediction": self._case(self._literals(), is_unreadable)}
        for heading, marks in self.tree.outcome.caveats(self.tree).items():
            added[heading] = self._case([str(int(mark)) for mark in marks], is_unreadable)
        if self.flagging:
            flags = [str(int(flag)) for flag in self.flagging.is_flagged]
            flagged = self._case(flags, is_unreadable)
            added["flagged"] = f"v.cart_inside * {flagged}" if self.scope else flagged
        names = free_names(list(added), [*taken, *self.tree.schema.target.names])
        lines = (
            f"  {values.selected(expression)} AS {name.replace(' ', '_')}"
            for expression, name in zip(added.values(), names, strict=True)
        )
        title = ngettext(
            "A {kind} of {count} leaf for {dialect}, from CART Studio.",
            "A {kind} of {count} leaves for {dialect}, from CART Studio.",
            self.tree.leaf_count,
            kind=words_for(self.tree).tree_kind(),
            dialect=self.title,
        )
        about = filter(None, [title, words_for(self.tree).title()])
        text = (
            "".join(map(_comment, [*about, *values.expected()]))
            + self._filter_comment()
            + "SELECT\n"
            + ",\n".join(["  d.*", *lines])
            + f"\nFROM {self._table(table)} AS d{values.joins()};\n"
        )
        if (most := self.dialect.most_characters) and len(text) > most:
            raise self._too_large(ngettext("{count} character", "{count} characters", most))
        if "\0" in text:
            raise CartStudioError(
                _("A name or value holds a NUL character, which SQL cannot hold.")
            )
        return text

    def _filter_comment(self) -> str:
        notes = [self.withheld_note] if self.withheld_note else []
        if text := self.filter_text:
            notes.append(_("It is for {filter}. Other rows get a note, and no flag.", filter=text))
        return "".join(map(_comment, notes))

    def _refuse_clashing_names(self) -> None:
        seen: dict[str, str] = {}
        for name in self.values.headings:
            key = name if self.dialect.tells_case else name.lower()
            # A character that the limit cuts through is dropped whole.
            key = key.encode()[: self.dialect.name_bytes].decode(errors="ignore")
            if seen.setdefault(key, name) != name:
                raise CartStudioError(
                    _(
                        "{dialect} cannot tell the columns {one} and {other} apart; "
                        "rename one of them in the file.",
                        dialect=self.title,
                        one=seen[key],
                        other=name,
                    )
                )

    def _too_large(self, limit: str) -> CartStudioError:
        return CartStudioError(
            _(
                "This tree is too large for {dialect}, which allows {limit} in a query; "
                "choose a smaller tree.",
                dialect=self.title,
                limit=limit,
            )
        )

    # The tree

    def _case(self, answers: list[str], is_unreadable: str) -> str:
        """A split's deepest branch goes on in the same CASE, so even a long chain stays flat."""
        tree = self.tree
        last = self._deepest_children()
        only = self._only_answers(answers)
        if only[0] is not None and is_unreadable:
            return f"CASE WHEN {is_unreadable} THEN NULL ELSE {only[0]} END"
        lines = []
        # Each has its opening text, its node and its indent.
        waiting: list[tuple[str, int | None, int]] = [("", 0, 1)]
        while waiting:
            opening, node, indent = waiting.pop()
            line = "  " * indent + opening
            if node is None or only[node] is not None:
                lines.append(line if node is None else f"{line}{only[node]}")
                continue
            lines.append(f"{line}CASE")
            if node == 0 and is_unreadable:
                lines.append(f"    WHEN {is_unreadable} THEN NULL")
            steps: list[tuple[str, int | None, int]] = []
            while only[node] is None:
                self.progress.report(self._stage, len(lines) / tree.size / 2)
                for question in questions_at(tree, node, last[node]):
                    steps.append((f"WHEN {self._ask(question)} THEN ", question.child, indent + 1))
                node = last[node]
            waiting += reversed([*steps, ("ELSE ", node, indent + 1), ("END", None, indent)])
        return "\n".join(lines).lstrip()

    def _only_answers(self, answers: list[str]) -> list[str | None]:
        """Give each node the answer that all its leaves give, or None if they differ."""
        tree = self.tree
        only: list[str | None] = list(answers)
        for node in reversed(range(tree.size)):
            if not tree.is_leaf[node]:
                below = {only[child] for child in tree.children(node)}
                only[node] = below.pop() if len(below) == 1 else None
        return only

    def _literals(self) -> list[str]:
        """Write each node's prediction as a literal."""
        outcome = self.tree.outcome
        answers = outcome.answers(self.tree).tolist()
        if len({type(label) for label in outcome.target.labels} - {float}) > 1:
            answers = list(map(as_text, answers))  # A column cannot mix types.
        return [
            exact_number(each) if isinstance(each, float) else self.literal(each)
            for each in answers
        ]

    def _deepest_children(self) -> list[int]:
        """For each split, the child whose CASE has the most levels; the later one on a tie."""
        tree = self.tree
        last = [0] * tree.size
        levels = [0] * tree.size
        others = [0] * tree.size
        for node, parent in reversed(list(enumerate(tree.parent.tolist()))):
            if last[node]:
                levels[node] = max(levels[last[node]], others[node] + 1)
            if node and not last[parent]:
                last[parent] = node
            elif node:
                lesser = min(levels[node], levels[last[parent]])
                others[parent] = max(others[parent], lesser)
                last[parent] = node if levels[node] > lesser else last[parent]
        has_surrogates = bool((tree.nodes["test_count"] > 1).any())
        if levels[0] + has_surrogates > self.dialect.most_levels:
            most = self.dialect.most_levels
            raise self._too_large(ngettext("{count} level of CASE", "{count} levels of CASE", most))
        return last

    def _ask(self, question: Question) -> str:
        own, *surrogates = question.checks
        if surrogates:
            verdicts = " ".join(
                f"WHEN {condition} THEN {int(says)}"
                for check in question.checks
                for says in (True, False)
                if (condition := self._condition(check, says))
            )
            return f"CASE {verdicts} ELSE {int(question.otherwise)} END = 1"
        if not question.otherwise:
            return self._condition(own, True) or "1 = 0"
        column = self.columns[own.column]
        if isinstance(own, Among):
            return self.values.not_among(column, own.no) if own.no else "1 = 1"
        is_blank = f"{self.values.value(column)} IS NULL"
        yes = self._condition(own, True)
        return f"{yes} OR {is_blank}" if yes else is_blank

    def _condition(self, check: Cut | Among, says: bool) -> str | None:
        """Holds for the values of which the check says this; None if there are none."""
        column = self.columns[check.column]
        if isinstance(check, Among):
            codes = check.yes if says else check.no
            return self.values.among(column, codes) if codes else None
        value = self.values.value(column)
        is_low = check.yes_if_low == says
        if math.isinf(check.threshold):
            return f"{value} IS NOT NULL" if is_low else None
        return f"{value} {'<=' if is_low else '>'} {self.values.threshold(column, check.threshold)}"

    def _table(self, table: str) -> str:
        """Plain names stay unquoted, so that the database folds their case as it usually does."""
        parts = [part.strip() for part in table.split(".")]
        if not all(parts):
            raise CartStudioError(_("The SQL table needs a name, such as data or sales.orders."))
        keywords = " ".join(self.quoter.grammar.tokenizer_class.KEYWORDS).split()
        return ".".join(
            part
            if re.fullmatch(r"[A-Za-z_][A-Za-z_0-9]*", part) and part.upper() not in keywords
            else self.name(part)
            for part in parts
        )


def _comment(text: str) -> str:
    """On one line, with nothing that a client would take for an escape or a variable."""
    line = " ".join(text.split()).replace("\\", "/").replace("$", "$ ")
    return f"-- {line}\n"
