"""Time Flowfile building a pipeline and predicting every step's columns: flowfile_check.py FILE REPEAT."""

import contextlib
import json
import statistics
import sys
import time
from pathlib import Path

import flowfile_sandbox  # noqa: F401


def predict(code):
    names = {}
    began = time.perf_counter()
    exec(code, names)
    schemas = [node.get_predicted_schema() for node in names["result"].flow_graph.nodes]
    return time.perf_counter() - began, [column.column_name for column in schemas[-1]]


# The package named flowfile only adds the launcher to flowfile_frame.
text = Path(sys.argv[1]).read_text().replace("import flowfile ", "import flowfile_frame ")
with contextlib.redirect_stdout(sys.stderr):
    runs = [predict(text) for _ in range(1 + int(sys.argv[2]))][1:]  # the first pays for the imports
print(json.dumps({"seconds": statistics.median(seconds for seconds, _ in runs), "columns": runs[0][1]}))
