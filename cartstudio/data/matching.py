"""Reading a new file by the rules that a tree's own table was read by."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from cartstudio.data.assembly import assemble
from cartstudio.data.guarded import guarded
from cartstudio.data.known_values import as_numbers
from cartstudio.data.preparing.replaying import raw_readings, replayed
from cartstudio.data.readers.encodings import ENCODINGS
from cartstudio.data.readers.formats import open_grid
from cartstudio.data.readers.grid import Grid, TableRange
from cartstudio.data.table import Derivation, ImportOptions, Reading, Table, frame_of
from cartstudio.data.table_detection.table_range import find_table
from cartstudio.data.values.scales import magnitudes_of, rescaled
from cartstudio.data.values.spelling import heading_key
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.progress import Progress

_BYTES_SEARCHED = 200_000
_MOST_WORDS_SOUGHT = 200


def match_columns(wanted: Sequence[str], present: Sequence[str]) -> dict[str, str]:
    """Pairs wanted names with present ones, ignoring case, spaces and underscores if need be."""
    exact = set(wanted) & set(present)
    seeking = _by_key(name for name in wanted if name not in exact)
    offered = _by_key(name for name in present if name not in exact)
    found = {name: name for name in exact}
    for key, names in seeking.items():
        if len(names) == 1 and len(offered.get(key, ())) == 1:
            found[names[0]] = offered[key][0]
    return {name: found[name] for name in wanted if name in found}


def match_known(
    wanted: Mapping[str, Reading | None], present: Mapping[str, str | None]
) -> dict[str, str]:
    """Pairs columns as `match_columns` does, but each may go by its label or by its heading.

    `present` leads from names to headings. An option of a tick-all answer that has no column of
    its own is matched to the whole answers.
    """
    found = match_columns(list(wanted), list(present))
    if len(found) == len(wanted):
        return found
    questions = {}
    headings = {}
    for name, reading in wanted.items():
        if name not in found:
            questions[name] = reading.tick.question if reading and reading.tick else name
            headings[name] = (reading and reading.heading) or name
    for sought in (questions, headings):
        free = [name for name in present if name not in found.values()]
        for offered in (
            {name: name for name in free},
            {present[name] or name: name for name in free},
        ):
            keys = match_columns(list(dict.fromkeys(sought.values())), list(offered))
            for name, key in sought.items():
                if key in keys:
                    found.setdefault(name, offered[keys[key]])
    return {name: found[name] for name in wanted if name in found}


def _by_key(names: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[heading_key(name)].append(name)
    return groups


def read_like(
    path: str | os.PathLike[str],
    readings: Mapping[str, Reading],
    *,
    renames: Mapping[str, str] | None = None,
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> tuple[Table, pd.DataFrame]:
    """Gives the matched columns, typed as in training, and every column as the file has it.

    Prepared columns are made from the file's raw ones. `renames` leads from a raw name in training
    to a heading in this file.
    """
    file = MatchedFile.open(path, raw_readings(readings), renames, options, progress)
    return file.table(readings, None, progress), file.cells


@dataclass(frozen=True, eq=False)
class MatchedFile:
    """A file that is split into cells once, and whose columns are typed when they are asked for."""

    path: Path
    options: ImportOptions
    renames: Mapping[str, str]
    sought: Mapping[str, Reading]  # These are the raw columns that it was opened for.
    grid: Grid
    table_range: TableRange
    cells: pd.DataFrame  # This has every column as the file has it.

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        sought: Mapping[str, Reading],
        renames: Mapping[str, str] | None,
        options: ImportOptions | None,
        progress: Progress | None,
    ) -> "MatchedFile":
        file = Path(path).absolute()
        chosen = _as_in_training(options or ImportOptions(), sought)
        given = dict(renames or {})

        def work(progress: Progress) -> MatchedFile:
            grid = open_grid(file, chosen, progress, keep_text=True)
            if encoding := _known_encoding(file, grid.found.encoding, chosen, sought):
                grid = open_grid(file, replace(chosen, encoding=encoding), progress, keep_text=True)
            headings = [reading.heading for reading in sought.values() if reading.heading]
            known = {value for reading in sought.values() for value in reading.values}
            table_range = find_table(grid, chosen, [*headings, *sought, *given.values()], known)
            for heading in given.values():
                if heading not in table_range.columns:
                    raise CartStudioError(message("layout.no_such_column", column=heading))
            untouched = {}
            for heading, at in table_range.columns.items():
                progress.check()
                untouched[heading] = grid.untouched(at, table_range.rows)
            cells = pd.DataFrame(untouched, copy=False)
            return cls(file, chosen, given, sought, grid, table_range, cells)

        return guarded(work, file, progress)

    def table(
        self, prepared: Mapping[str, Reading], scope: Derivation | None, progress: Progress | None
    ) -> Table:
        readings = raw_readings(prepared, scope)
        matched = self._places(readings)

        def work(progress: Progress) -> Table:
            table = assemble(
                self.grid, self.table_range, self.path, self.options, progress, readings, matched
            )
            return replayed(_on_trained_scales(table, readings), prepared, scope)

        return guarded(work, self.path, progress)

    def widened(
        self, table: Table, more: Mapping[str, Reading], progress: Progress | None
    ) -> Table:
        """Adds further columns of the file to one of its tables, without their notices."""
        extra = self.table(more, None, progress)
        columns = {str(name): each.array for t in (table, extra) for name, each in t.frame.items()}
        readings = {**table.readings, **extra.readings}
        return replace(table, frame=frame_of(columns, len(table.frame)), readings=readings)

    def _places(self, readings: Mapping[str, Reading]) -> dict[str, int]:
        columns = self.table_range.columns
        wanted = {**readings, **self.sought}
        found = dict(self.renames) | match_known(
            {name: reading for name, reading in wanted.items() if name not in self.renames},
            {
                name: self.table_range.codes.get(at)
                for name, at in columns.items()
                if name not in self.renames.values()
            },
        )
        return {name: columns[found[name]] for name in readings if name in found}


def _as_in_training(options: ImportOptions, trained: Mapping[str, Reading]) -> ImportOptions:
    """Adds the choices without which the file would give other names or values than training's."""
    for style in {reading.file for reading in trained.values()}:
        options = replace(
            options,
            quote=options.quote or style.quote,
            plain_headings=options.plain_headings or style.plain_headings,
            ignore_formats=options.ignore_formats or style.ignore_formats,
        )
    return options


def _on_trained_scales(table: Table, trained: Mapping[str, Reading]) -> Table:
    frame = table.frame.copy(deep=False)
    readings = dict(table.readings)
    notices = list(table.notices)
    for name, own in table.readings.items():
        if trained[name].kind != "number":
            continue
        # A column on another scale is refused later, and only if the tree asks about it.
        with suppress(CartStudioError):
            values, notice = rescaled(name, as_numbers(frame[name]), own, trained[name])
            if notice:
                frame[name] = values
                sizes = magnitudes_of(values)
                readings[name] = replace(own, units=trained[name].units, magnitudes=sizes)
                notices.append(notice)
    return replace(table, frame=frame, readings=readings, notices=tuple(notices))


def _known_encoding(
    path: Path, guess: str | None, options: ImportOptions, trained: Mapping[str, Reading]
) -> str | None:
    """Finds an encoding under which the file holds more of training's words than the guess."""
    if guess is None or guess.startswith("utf") or options.encoding:
        return None
    texts = [*trained, *(value for reading in trained.values() for value in reading.values)]
    words = [text for text in texts if not text.isascii()][:_MOST_WORDS_SOUGHT]
    with path.open("rb") as stream:
        top = stream.read(_BYTES_SEARCHED)

    def words_found(encoding: str) -> int:
        return sum(word.encode(encoding, "xmlcharrefreplace") in top for word in words)

    best = max([guess, *ENCODINGS], key=words_found)
    return None if best == guess else best
