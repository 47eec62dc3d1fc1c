"""A text file's bytes as UTF-8, a block at a time."""

import codecs
import re
from collections.abc import Collection
from dataclasses import replace
from itertools import accumulate, takewhile
from typing import BinaryIO

from cartstudio.data.readers.encodings import as_prose, likely_encoding
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice

_SAMPLE_BYTES = 100_000
_TOP_BYTES = 1000
_FIELD = re.compile(rb'[^\t,;"<>]+')
_DECLARATION = re.compile(rb"(?i)<(?:\?xml|meta)[^>]*(?:encoding|charset)[^>]*>")


class Decoder:
    """Plain ASCII needs no encoding, so the guess waits for the first block that does."""

    def __init__(self, stream: BinaryIO, encoding: str | None) -> None:
        self._stream = stream
        self._decoder: codecs.IncrementalDecoder | None = None
        self._evidence = b""
        self.encoding = "utf-8"
        if encoding:
            self._use(encoding)

    def read(self, size: int) -> bytes:
        """Reads about `size` bytes and gives them as UTF-8. At the file's end it gives none."""
        start = self._stream.tell()
        raw = self._stream.read(size) + self._stream.readline(4096)
        if self._decoder is None:
            # UTF-16 writes a zero byte beside each ASCII character.
            top = raw[:_TOP_BYTES] if start == 0 else b""
            if raw.isascii() and top.count(0) <= len(top) / 4:
                return raw
            self._guess(raw, top)
        assert self._decoder is not None
        try:
            text = self._decoder.decode(raw, final=not raw)
            return (text.removeprefix("\ufeff") if start == 0 else text).encode()
        except UnicodeError as error:
            if not raw:
                raise CartStudioError(message("reading.cut_within_letter")) from None
            line = self._line_at(start + getattr(error, "start", 0))
            raise CartStudioError(
                message("reading.line_in_other_encoding", line=line, encoding=self.encoding)
            ) from None

    def notices(
        self, options: ImportOptions, headings: Collection[str]
    ) -> list[Notice[ImportOptions]]:
        if not self._evidence or self.encoding.startswith("utf"):
            return []
        text = self._evidence.decode(self.encoding, errors="replace")
        other = next(
            (name for name in ("cp1252", "cp1250", "cp1251") if self._reads_otherwise(name, text)),
            None,
        )
        # The best example is a word that the other reading would change.
        other_text = self._evidence.decode(other or "ascii", errors="replace")
        words = re.findall(r'[^\s,;|"<>]+', text[:5000])
        example = next(
            (word for word in words if not word.isascii() and word not in other_text), ""
        )
        facts = {"encoding": self.encoding}
        cells: dict[str, str] = {}
        if example:
            (facts if example in headings else cells)["example"] = example
        return [
            Notice(
                "reading.encoding_guessed_with_example" if example else "reading.encoding_guessed",
                facts=facts,
                cells=cells,
                remedy_label=message("reading.use_encoding", encoding=other) if other else None,
                remedy=replace(options, encoding=other) if other else None,
            )
        ]

    def _reads_otherwise(self, encoding: str, text: str) -> bool:
        other = self._evidence.decode(encoding, errors="replace")
        return other != text and "\ufffd" not in other

    def _guess(self, raw: bytes, top: bytes) -> None:
        lines = [line for line in raw.splitlines() if not line.isascii()]
        declared = b"".join(_DECLARATION.findall(top))  # chardet obeys it.
        self._evidence = b"" if declared else b"\n".join(lines)[:_SAMPLE_BYTES]
        fields = (field[0] for line in lines for field in _FIELD.finditer(line))
        sample = raw if 0 in top else declared + as_prose(fields)
        encoding = likely_encoding(sample[:_SAMPLE_BYTES])
        if encoding is None:
            raise CartStudioError(message("reading.is_binary"))
        self._use(encoding)

    def _use(self, encoding: str) -> None:
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise CartStudioError(message("reading.no_such_encoding", name=encoding)) from None
        self.encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        self._decoder = codecs.getincrementaldecoder(self.encoding)()

    def _line_at(self, position: int) -> int:
        self._stream.seek(0)
        ends = accumulate(map(len, self._stream))
        return 1 + sum(1 for _ in takewhile(lambda end: end <= position, ends))
