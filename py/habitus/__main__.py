import sys

from habitus.cli import main

sys.exit(main())
