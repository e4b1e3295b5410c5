"""Run exported pipelines on real Polars or DuckDB, with no FlowFrame to help them.

It speaks as oracle.py does. A program is SQL if it starts with a comment of SQL's.
"""

import contextlib
import io
import json
import sys
import warnings

import duckdb
import polars as pl
from oracle import Document, encode, type_name


def run_polars(program: str) -> Document:
    scope: Document = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(program, scope)
    frame = scope["result"]
    return {"columns": [{"name": name, "type": type_name(dtype)} for name, dtype in frame.schema.items()], "rows": encode(frame.rows())}


def run_sql(program: str) -> Document:
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as connection:
        result = connection.execute(program)
        return {"columns": [{"name": column[0]} for column in result.description], "rows": encode(result.fetchall())}


warnings.simplefilter("ignore")
for line in sys.stdin.buffer:
    program = json.loads(line)["program"]
    try:
        reply = run_sql(program) if program.startswith("--") else run_polars(program)
    except (Exception, pl.exceptions.PanicException) as error:
        reply = {"dropped": f"{type(error).__name__}: {error}"[:400]}
    print(json.dumps(reply), flush=True)
