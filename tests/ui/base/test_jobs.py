import weakref
from threading import Event, current_thread, main_thread

import shiboken6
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


def test_a_worker_may_report_while_its_runner_is_destroyed(qtbot, monkeypatch):
    """Qt is asked about the runner on the window's thread alone, where it cannot vanish midway."""
    asked_on, shown, owner = [], [], QObject()
    is_valid = jobs.isValid
    monkeypatch.setattr(
        jobs, "isValid", lambda runner: asked_on.append(current_thread()) or is_valid(runner)
    )
    destroyed = Event()
    jobs.Runner(owner).start(lambda _: destroyed.wait(), shown.append)
    shiboken6.delete(owner)
    destroyed.set()
    qtbot.waitUntil(lambda: bool(asked_on))
    assert (asked_on, shown) == ([main_thread()], [])
