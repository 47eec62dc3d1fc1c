import sys

from cartstudio.batch import main

sys.exit(main())
