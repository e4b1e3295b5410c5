"""Fail unless Parquet files or folders hold the same rows, by the order of their first column: compare_parts.py PATH..."""

import sys
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

first, *others = (
    pl.read_parquet(f"{path}/*.parquet" if Path(path).is_dir() else path).sort(pl.first()) for path in sys.argv[1:]
)
for other in others:
    assert_frame_equal(first, other, check_dtypes=False)
