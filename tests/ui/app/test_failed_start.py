import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="check-windows tries Windows' box")


def start(folder, *arguments, **settings):
    """As from a menu. The desktop's message box writes its words to the file `box`."""
    box = folder / "zenity"
    box.write_text(f'#!/bin/sh\necho "$@" >"{folder}/box"')
    box.chmod(0o755)
    search_path = os.pathsep.join([str(folder), *sys.path])
    settings |= {"PATH": str(folder), "XDG_DATA_HOME": str(folder), "PYTHONPATH": search_path}
    command = [sys.executable, "-m", "cartstudio", *arguments]
    return subprocess.run(command, env=settings, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("error", ["ImportError", "OSError"])
def test_a_library_that_fails_to_load_is_told_and_logged(tmp_path, error):
    (tmp_path / "PySide6.py").write_text(f"raise {error}('no Qt6Core')")
    done = start(tmp_path)
    log = tmp_path / "cartstudio" / "errors.log"
    assert done.returncode == 1
    assert done.stderr.startswith("CART Studio cannot start")
    assert done.stderr.endswith(f"The details are in {log}.\n")
    assert done.stderr in (tmp_path / "box").read_text()
    assert f"{error}: no Qt6Core" in log.read_text()


def test_when_qt_gives_up_its_reasons_are_logged(tmp_path):
    assert start(tmp_path, QT_QPA_PLATFORM="absent").returncode == 1
    assert "CART Studio" in (tmp_path / "box").read_text()
    assert '"absent"' in (tmp_path / "cartstudio" / "errors.log").read_text()


def test_a_self_test_waits_for_no_click(tmp_path):
    assert start(tmp_path, "--self-test", tmp_path, QT_QPA_PLATFORM="absent").returncode == 1
    assert not (tmp_path / "box").exists()
