"""Arguments: the folder with `source` and `submission`, then more paths to hide from students."""

import sys
from pathlib import Path

from logitlab.hosts.runner import run

if __name__ == "__main__":
    run(Path(sys.argv[1]), [Path(path) for path in sys.argv[2:]])
