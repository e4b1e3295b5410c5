"""Fail unless two files hold the same table, in the same order: compare.py A B."""

import sys

import polars as pl
from polars.testing import assert_frame_equal


def read(path):
    return pl.read_csv(path, infer_schema=False) if path.endswith(".csv") else pl.read_parquet(path)


assert_frame_equal(read(sys.argv[1]), read(sys.argv[2]), rel_tol=1e-9, abs_tol=1e-12)
