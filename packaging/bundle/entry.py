"""Where the bundle starts."""

import multiprocessing
import sys

from gaapp.__main__ import main

multiprocessing.freeze_support()  # the window compiles its kernels in a second process
sys.exit(main())
