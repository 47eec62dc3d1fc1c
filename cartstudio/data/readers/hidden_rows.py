"""The rows of an xlsx or ods sheet that are hidden or filtered away. Calamine does not tell."""

import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from cartstudio.progress import Progress

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def hidden_rows(
    path: Path, parts: Collection[str], sheet: str, height: int, progress: Progress
) -> list[int]:
    """Lists the hidden rows, counted from 0. `parts` are the archive's that may hide any."""
    if not parts:
        return []
    from lxml import etree

    hidden: list[int] = []
    with zipfile.ZipFile(path) as archive:

        def elements(part: str, tag: str) -> Iterator[Any]:
            with archive.open(part) as stream:
                found = etree.iterparse(stream, tag=tag, resolve_entities=False, no_network=True)
                for _, element in found:
                    progress.check()
                    yield element
                    element.clear()

        try:
            row = 0
            if "content.xml" in parts:
                for each in elements("content.xml", f"{_ODS}table-row"):
                    if next(each.iterancestors(f"{_ODS}table")).get(f"{_ODS}name") == sheet:
                        end = row + int(each.get(f"{_ODS}number-rows-repeated", 1))
                        if each.get(f"{_ODS}visibility") in ("collapse", "filter"):
                            hidden += range(row, min(end, height))
                        row = end
                return hidden
            links = elements("xl/_rels/workbook.xml.rels", "{*}Relationship")
            # Not translated: these are names in the XML.
            targets = {link.get("Id"): link.get("Target", "") for link in links}
            sheets = {
                each.get("name"): targets[link]
                for each in elements("xl/workbook.xml", "{*}sheet")
                for key, link in each.items()
                if key.endswith("}id")
            }
            part = "xl/" + sheets[sheet].removeprefix("/xl/")
            for each in elements(part, "{*}row") if part in parts else ():
                row = int(each.get("r", row + 1))
                if each.get("hidden") in ("1", "true"):
                    hidden.append(row - 1)
        except (KeyError, ValueError, StopIteration, etree.XMLSyntaxError):
            pass  # calamine has read the cells, so an odd layout only costs the notice.
    return hidden
