# Run through bundle.py, which first installs the package where PyInstaller can follow it.
import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_submodules

BUILD = Path(SPECPATH).parent / "build"
SITE = BUILD / "site"
PACKAGE = SITE / "cartstudio"

modules = [
    ".".join(path.relative_to(SITE).with_suffix("").parts).removesuffix(".__init__")
    for path in PACKAGE.rglob("*.py")
    if path.stem != "__main__"
]
data = [
    (str(path), str(path.parent.relative_to(SITE)))
    for folder in ("resources", "docs")
    for path in (PACKAGE / folder).rglob("*")
    if path.is_file() and path.suffix not in (".py", ".pyc")
]
COMPILED = [name for name in modules if name.endswith((".kernels", ".compiling"))]
UNUSED_MODULES = """
    IPython PySide6.QtDBus PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtTest
    PySide6.QtUiTools _pytest duckdb hypothesis lightgbm matplotlib mypy openpyxl pyarrow._flight
    pyarrow.flight pyarrow.substrait pyarrow.tests pygments pyqtgraph.examples pyqtgraph.opengl
    pyarrow._azurefs pyarrow._gcsfs pyarrow._hdfs pyarrow._orc pyarrow._s3fs pyarrow._substrait
    pyarrow.dataset pyarrow._dataset PIL._avif PIL._webp PIL._imagingft PIL._imagingcms readline
    pytest rich scipy setuptools sklearn sqlite3 tkinter
""".split()
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|VirtualKeyboard|Network|Pdf|EglFS|EglFs|Test)|libqtvirtualkeyboard|libqpdf"
    r"|libq(eglfs|linuxfb|vnc|vkkhrdisplay|minimal|tuio|evdev|gtk3|jpeg|tiff|webp|wbmp|tga|gif)"
    r"|[/\\](translations|egldeviceintegrations|tls|networkinformation)[/\\]"
    r"|pyarrow[/\\](include|src|tests)[/\\]|arrow_(python_)?flight|[/\\]_(dataset|substrait|s3fs|gcsfs|azurefs|flight)"
    r"|\.(pxd|pxi|pyx|pyi)$"
)


def libraries_unused_by(binaries):
    """The libraries that only the plugins and modules left out above had asked for."""
    sources = {Path(name).name: source for name, source, kind in binaries if kind != "SYMLINK"}
    loaded_by_name = re.compile(r"plugins/|libllvmlite|libpython")
    needed = {
        Path(name).name
        for name, _, kind in binaries
        if kind == "EXTENSION" or ".cpython-" in name or loaded_by_name.search(name)
    }
    waiting = list(needed)
    while waiting:
        for name, _ in get_imports(sources[waiting.pop()]):
            if (name := Path(name).name) in sources and name not in needed:
                needed.add(name)
                waiting.append(name)
    return set(sources) - needed


analysis = Analysis(
    ["entry.py"],
    pathex=[str(SITE)],
    datas=data,
    hiddenimports=[
        *modules,
        *collect_submodules("chardet"),
        *collect_submodules("pyreadstat"),
        *collect_submodules("sqlglot"),
    ],
    excludes=UNUSED_MODULES,
    # numba can cache only the kernels whose source is there as files.
    module_collection_mode=dict.fromkeys(COMPILED, "py"),
)
binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(entry[0])]
    for entries in (analysis.binaries, analysis.datas)
)
if sys.platform == "linux":
    orphans = libraries_unused_by(binaries)
    binaries, datas = ([e for e in each if Path(e[0]).name not in orphans] for each in (binaries, datas))
archive = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else str(BUILD / "icon.png")
programs = [
    EXE(archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in (("cartstudio", False), ("cartstudio-batch", True))
]
folder = COLLECT(*programs, binaries, datas, name="cartstudio")

if sys.platform == "darwin":
    project = {"CFBundleTypeName": "CART Studio project", "CFBundleTypeExtensions": ["cart"]}
    details = {
        "CFBundleDocumentTypes": [project | {"CFBundleTypeRole": "Editor"}],
        "LSBackgroundOnly": False,
        "NSHighResolutionCapable": True,
    }
    BUNDLE(folder, name="CART Studio.app", icon=icon, info_plist=details)
