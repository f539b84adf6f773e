"""Print the tables of docs/benchmarks.md: `python benchmarks/run.py [TOPIC ...]`."""

import sys
from importlib import import_module

TOPICS = ["spread", "spaces", "estimate", "transport", "commands", "workflows", "memory"]

print("| Task | dimscope | Peer | Its time | Ratio | Remark |\n|---|---|---|---|---|---|")
for topic in sys.argv[1:] or TOPICS:
    import_module(topic).run()
