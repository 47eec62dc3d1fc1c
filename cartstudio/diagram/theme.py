"""The colours of everything but the classes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    paper: str
    panel: str
    line: str
    branch: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    warning: str


LIGHT = Theme(
    paper="#ffffff",
    panel="#f5f6f9",
    line="#dfe2e9",
    branch="#ccd2dd",
    ink="#1c2230",
    muted="#5f6a7f",
    accent="#5b3fd6",
    on_accent="#ffffff",
    warning="#b3261e",
)
DARK = Theme(
    paper="#1b1e25",
    panel="#23272f",
    line="#383e4a",
    branch="#4b5363",
    ink="#e8eaf0",
    muted="#a0a9ba",
    accent="#a996ff",
    on_accent="#17132b",
    warning="#ff9a8f",
)
GREY = Theme(
    paper="#ffffff",
    panel="#f5f5f5",
    line="#dddddd",
    branch="#c4c4c4",
    ink="#1a1a1a",
    muted="#555555",
    accent="#000000",
    on_accent="#ffffff",
    warning="#000000",
)


def blend(base: str, colour: str, share: float) -> str:
    """`base` with this share of `colour` mixed in."""
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
