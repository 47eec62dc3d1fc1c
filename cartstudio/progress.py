"""How long work tells where it is, and learns that it is no longer wanted."""

from threading import Event

from cartstudio.messages import Message

# Set while a kernel is being compiled, which can neither report nor be cancelled.
COMPILING = Event()


class Cancelled(Exception):
    """Raised inside work that was cancelled."""


class Progress:
    """Shared by a worker, which calls `report` or `check`, and whoever polls or cancels it."""

    def __init__(self) -> None:
        self.stage: Message | str = ""
        self.fraction: float | None = None
        self._cancelled = Event()

    def report(self, stage: Message | str, fraction: float | None = None) -> None:
        """Says what is going on, and how far it is (0 to 1) if known."""
        self.stage = stage
        self.fraction = fraction
        self.check()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def cancel(self) -> None:
        self._cancelled.set()
