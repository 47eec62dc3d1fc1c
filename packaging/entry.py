"""Both of the bundle's programs start here; the name that it was called by tells which."""

import sys
from pathlib import Path

if sys.argv[1:] == ["--reader"]:  # started by cartstudio.data.readers.child
    from cartstudio.data.readers.child import serve as main
elif Path(sys.executable).stem.endswith("-batch"):
    from cartstudio.batch import main
else:
    from cartstudio.ui.launch import main

sys.exit(main())
