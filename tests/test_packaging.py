import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from types import ModuleType

import PySide6
import pytest
from PIL import Image

ROOT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(ROOT) for path in (ROOT / "cartstudio").rglob("*.py")}
    assert {".".join(folder.parts) for folder in folders} - set(listed) == set()


@pytest.fixture
def script(monkeypatch):
    """Imports a packaging script. They import one another by bare names."""
    monkeypatch.syspath_prepend(ROOT / "packaging")
    monkeypatch.setitem(sys.modules, "rattler", ModuleType("rattler"))  # only a build installs it
    monkeypatch.setattr(sys.modules["rattler"], "PrefixRecord", object, raising=False)
    return import_module


def site_with_qt(folder, icu):
    details = folder / "PySide6_Essentials-6.dist-info"
    details.mkdir()
    (details / "METADATA").write_text("Name: PySide6_Essentials\nVersion: 6\n")
    libraries = folder / "PySide6" / "Qt" / "lib"
    libraries.mkdir(parents=True)
    (libraries / icu).touch()
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="Only Qt for Linux brings ICU.")
def test_the_notices_hold_the_licence_of_the_icu_that_qt_brings(script, tmp_path):
    (library,) = Path(PySide6.__file__).parent.glob("Qt/lib/libicuuc.so.*")
    text = script("notices").notices([], site_with_qt(tmp_path, library.name))
    assert "ICU License - ICU 1.8.1 to ICU 57.1" in text


def test_an_icu_whose_licence_is_not_at_hand_stops_the_build(script, tmp_path):
    with pytest.raises(SystemExit, match="No licence was found for ICU 999"):
        script("notices").notices([], site_with_qt(tmp_path, "libicuuc.so.999"))


@pytest.mark.skipif(sys.platform != "linux", reason="The package is built on Linux.")
def test_the_debian_copyright_is_a_file_of_its_own(script, tmp_path):
    deb = script("deb")
    (tmp_path / deb.PLACE).mkdir(parents=True)
    (tmp_path / deb.PLACE / "THIRD-PARTY-NOTICES.txt").write_text("The licences")
    deb._add_to_desktop(tmp_path)
    file = tmp_path / "usr/share/doc/cartstudio/copyright"
    assert not file.is_symlink()
    assert file.read_text() == "The licences"


@pytest.mark.skipif(not shutil.which("makensis"), reason="NSIS is not installed.")
def test_the_setup_script_compiles_with_a_check_for_windows_1903(tmp_path):
    for name in ("cartstudio.ico", "side.bmp"):
        Image.new("RGB", (32, 32)).save(tmp_path / name)
    names = {"VERSION": "1.2.3", "SOURCE": ROOT / "packaging" / "linux", "PICTURES": tmp_path}
    names |= {"OUTPUT": tmp_path / "trial.exe", "KILOBYTES": 1, "QUICK": 1}
    defines = [f"-D{name}={value}" for name, value in names.items()]
    command = ["makensis", "-WX", *defines, ROOT / "packaging" / "windows" / "setup.nsi"]
    subprocess.run(command, check=True)
    expanded = subprocess.run([command[0], "-PPO", *command[1:]], capture_output=True, text=True)
    assert any("IntCmpU" in line and "18362" in line for line in expanded.stdout.splitlines())
