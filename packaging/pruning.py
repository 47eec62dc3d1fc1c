"""Takes out of a bundle what the program never loads."""

import re
import shutil
from pathlib import Path

from common import files_in, run

from cartstudio.wording.choosing import offered

# Patterns for the end of a path, whether of a file or of a folder.
_UNUSED = r"""
    __pycache__  py\.typed  [^/]*\.(a|c|cc|cpp|h|hpp|lib|orig|pxd|pxi|pyi|pyx)
    (Lib|python3\.11)/(config-[^/]*|curses|distutils|ensurepip|idlelib|lib2to3|pydoc_data)
    (Lib|python3\.11)/(site-packages|test|tkinter|turtledemo|venv)
    (DLLs|lib-dynload)/(_test|_xx|xx|_ctypes_test|_crypt|_curses|_msi)[^/]*
    (DLLs|lib-dynload)/(_tkinter|_uuid|nis|readline|py\.ico|pyc\.ico)[^/]*
    site/bin  site/\.lock  [^/]*\.dist-info/(RECORD|direct_url\.json|uv_cache\.json)
    site/(numba|numpy|pandas|pyarrow|llvmlite)(/.*)?/tests
    site/numba/np/ufunc/(omp|tbb)pool\.[^/]*
    site/lxml/(includes|isoschematron|objectify[^/]*)  site/numpy/_core/include
    site/PIL/_(avif|webp|imagingft|imagingcms|imagingtk)\.[^/]*
    site/pyarrow/(include|includes|src)
    site/pyarrow/_(azurefs|flight|gcsfs|hdfs|s3fs|substrait|pyarrow_cpp_tests)\.[^/]*
    site/pyqtgraph/(examples|opengl)
    site/(PySide6|shiboken6)/(doc|glue|include|lib|resources|scripts|typesystems|[^/]*\.exe)
    site/PySide6/(assistant|designer|linguist|lrelease|lupdate|qml[a-z]+|svgtoqml)
    site/PySide6/(Qt/)?(libexec|metatypes|qml)
    site/PySide6/Qt(?!(Core|Gui|Widgets|OpenGL|OpenGLWidgets|PrintSupport|Svg|Test)\.)\w+\.(pyd|abi3\.so)
    plugins/(designer|egldeviceintegrations|generic|networkinformation|qmltooling|sqldrivers|tls)
    plugins/(vectorimageformats|wayland-graphics-integration-server)
    plugins/imageformats/(?!(lib)?q(svg|ico)\.)[^/]*
    plugins/platforms/(?!(lib)?q(windows|xcb|wayland|offscreen)\.)[^/]*
    plugins/[^/]*/(lib)?q(gtk3|tvirtualkeyboardplugin)\.[^/]*
"""
_ONLY_FOR_TESTS = r"site/PySide6/QtTest\.[^/]*  (DLLs|lib-dynload)/_sqlite3\.[^/]*  site/numpy/f2py"
_LIBRARY = re.compile(r".*\.dll|lib.*\.so(\.[\d.]*)?")
_PROGRAM = re.compile(r".*\.(pyd|exe|so)|python3\.11")
# These are loaded by name, or by patched files whose imports objdump cannot always list.
_ALWAYS_KEPT = re.compile(r".*/(plugins/.*|(lib)?llvmlite\.\w+|\w*\.libs/.*\.dll)")


def prune(folder: Path, for_tests: bool) -> None:
    patterns = (_UNUSED + ("" if for_tests else _ONLY_FOR_TESTS)).split()
    if not for_tests:  # The test of a made-up language borrows Qt's words in another.
        kept = "|".join(offered())
        patterns.append(rf"site/PySide6/(Qt/)?translations/(?!qtbase_({kept})\.qm)[^/]*")
    unused = re.compile(f"(.*/)?({'|'.join(patterns)})")
    for path in sorted(folder.rglob("*"), reverse=True):
        if unused.fullmatch(path.relative_to(folder).as_posix()):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path in _libraries_that_nothing_needs(folder):
        path.unlink()


def libraries_needed_by(binary: Path) -> set[str]:
    """Their names in lower case, for a file of Windows or of Linux."""
    listing = run("objdump", "--private-headers", binary)
    return {name.lower() for name in re.findall(r"(?:DLL Name:|NEEDED) +(\S+)", listing)}


def binaries_in(folder: Path) -> list[Path]:
    return [
        path
        for path in files_in(folder)
        if _LIBRARY.fullmatch(path.name) or _PROGRAM.fullmatch(path.name)
    ]


def _libraries_that_nothing_needs(folder: Path) -> set[Path]:
    binaries = binaries_in(folder)
    spare = {
        path
        for path in binaries
        if _LIBRARY.fullmatch(path.name)
        and ".cpython-" not in path.name
        and not _ALWAYS_KEPT.fullmatch(path.relative_to(folder.parent).as_posix())
    }
    waiting = set(binaries) - spare
    while waiting:
        names = libraries_needed_by(waiting.pop())
        needed = {path for path in spare if path.name.lower() in names}
        spare -= needed
        waiting |= needed
    return spare
