"""`python -m workbench.ui` is the `microcosm` command."""

import sys

from .cli.main import main

sys.exit(main())
