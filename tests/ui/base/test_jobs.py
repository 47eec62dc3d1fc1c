import weakref
from threading import Event

from PySide6.QtCore import QObject

from cartstudio.ui.base import jobs


def test_qt_keeps_no_watch_on_what_a_worker_frees(qtbot, monkeypatch):
    """PySide's clean-up would run on the worker, with no lock."""
    seen, drawn, owner = [], Event(), QObject()
    monkeypatch.setattr(jobs, "Event", lambda: drawn)
    jobs.Runner(owner).start(
        lambda job: job.show_and_wait(lambda: seen.append(weakref.getweakrefcount(drawn))),
        lambda _: seen.append("done"),
    )
    qtbot.waitUntil(lambda: "done" in seen)
    assert seen == [0, "done"]
