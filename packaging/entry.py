"""Where both of a bundle's launchers start: `entry.py PROGRAM ARGUMENTS`."""

import os
import sys
from pathlib import Path

# The shipped kernels are for the least processor that numpy runs on, so they serve on all.
PROCESSOR = {"NUMBA_CPU_NAME": "x86-64-v2", "NUMBA_CPU_FEATURES": "+popcnt"}

if __name__ == "__main__":
    for name in [name for name in os.environ if name.startswith(("NUMBA_", "QT_PLUGIN_PATH"))]:
        del os.environ[name]  # these are meant for the user's own Python or Qt
    os.environ |= PROCESSOR
    if sys.platform == "win32":  # the readers' child processes need Python, not the launcher
        sys.executable = str(Path(__file__).with_name("python.exe"))
    del sys.argv[0]
    if sys.argv[0] == "cartstudio-batch":
        from cartstudio.batch import main
    else:
        from cartstudio.ui.launch import main
    sys.exit(main())
