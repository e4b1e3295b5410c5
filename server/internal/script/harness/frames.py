"""A script whose main runs a pipeline's code step by Flowfile's conventions, and returns its error if it has one."""
import ast
import base64
import datetime
import io
import os
import sys
import time
import traceback

import polars as pl

FILE = "<code>"


class Context:
    """What a python_script step knows as `flowfile`."""

    def __init__(self, inputs, dry_run):
        self._inputs, self._dry_run, self._output = inputs, dry_run, None

    def read_inputs(self):
        named = {"main": [frame for _, frame in self._inputs]}
        named.update({name: [frame] for name, frame in self._inputs if name not in ("", "main")})
        return named

    def _frames(self, name):
        if not self.read_inputs().get(name):
            raise KeyError(f"the step has no input {name!r}")
        return self.read_inputs()[name]

    def read_input(self, name="main"):
        return pl.concat(self._frames(name))

    def read_first(self, name="main"):
        return self._frames(name)[0]

    def publish_output(self, df, name="main"):
        if name != "main":
            raise ValueError("a step has one output, main")
        self._output = df

    def is_dry_run(self):
        return self._dry_run

    def log(self, message, level="INFO"):
        print(f"{level}: {message}")

    def log_info(self, message):
        self.log(message)

    def log_warning(self, message):
        self.log(message, "WARNING")

    def log_error(self, message):
        self.log(message, "ERROR")

    def display(self, obj, title="", max_rows=None):
        print(title, obj, sep="\n" if title else "")


def run_polars(tree, frames, names):
    names.update({name: value for name, value in vars(pl).items() if isinstance(value, type) and issubclass(value, pl.DataType)})
    names.update(cs=pl.selectors, col=pl.col, lit=pl.lit, expr=pl.expr, datetime=datetime, time=time, base64=base64, BytesIO=io.BytesIO)
    names.update({f"input_df_{i}": frame for i, frame in enumerate(frames, 1)})
    if len(frames) == 1:
        names["input_df"] = frames[0]
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, FILE, "exec"), names)
    value = last and eval(compile(ast.Expression(last), FILE, "eval"), names)
    return names.get("output_df", value)


def run_script(tree, context, names):
    for name in ("flowfile", "flowfile_ctx"):
        names[name] = sys.modules[name] = context
    exec(compile(tree, FILE, "exec"), names)
    return context._output


def save(result, path, advice):
    if type(result).__module__.startswith("pandas") and hasattr(result, "columns"):
        result = pl.DataFrame({str(name): column.astype(object).where(column.notna(), None).tolist() for name, column in result.items()})
    if not isinstance(result, (pl.DataFrame, pl.LazyFrame)):
        raise TypeError(f"the code gave {'nothing' if result is None else 'a ' + type(result).__name__} instead of a frame: {advice}")
    result.lazy().sink_parquet(path)


def main(code, polars, inputs, output, dry_run):
    folder = os.path.realpath("shared")
    named = [(each["name"], pl.scan_parquet(os.path.join(folder, each["file"]), glob=False)) for each in inputs or ()]
    names = {"__name__": "__main__", "pl": pl}
    try:
        tree = ast.parse(code, FILE)
        if polars:
            result, advice = run_polars(tree, [frame for _, frame in named], names), "assign one to output_df"
        else:
            result, advice = run_script(tree, Context(named, dry_run), names), "call flowfile.publish_output(df)"
        save(result, os.path.join(folder, output), advice)
    except Exception as error:
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == FILE]
        if isinstance(error, SyntaxError) and error.filename == FILE:
            return {"name": "SyntaxError", "message": error.msg, "line": error.lineno}
        message = str(error).partition("\n\nResolved plan")[0]
        return {"name": type(error).__name__, "message": message, "line": lines[-1] if lines else 0}
