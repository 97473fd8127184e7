import sys

from r2gen.cli import main

sys.exit(main())
