"""python -m corpus.lab.reporting LOG [COMMAND]: the JSON report that `logsense run` gives on that command."""

import json
import sys
from pathlib import Path

import logsense

if __name__ == "__main__":
    command = ["bash", "-c", sys.argv[2]] if sys.argv[2:] else []
    print(json.dumps(logsense.diagnose(Path(sys.argv[1]), inspect=True, command=command).to_dict()))
