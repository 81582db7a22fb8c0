"""Where the bundle starts."""

import multiprocessing
import os
import sys

from gaapp.__main__ import main

os.environ["NUMBA_CPU_NAME"] = "generic"  # as in gaapp.spec, or numba would not load the bundle's kernels
multiprocessing.freeze_support()  # Compare runs its trials in other processes
sys.exit(main())
