"""Writes the Parquet files beside it. Needs Polars 1.44.2 and PyArrow."""
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

moment = datetime(2024, 7, 1, 12, 0, 0, 123000)
pl.DataFrame([
    pl.Series("a", [200], pl.UInt8),
    pl.Series("A", [1.5], pl.Float32),
    pl.Series("price", [Decimal("1.50")], pl.Decimal(9, 2)),
    pl.Series("day", [date(2024, 2, 29)]),
    pl.Series("clock", [time(1, 2, 3)]),
    pl.Series("ms", [moment], pl.Datetime("ms")),
    pl.Series("ns", [moment], pl.Datetime("ns")),
    pl.Series("zoned", [moment], pl.Datetime("ns")).dt.replace_time_zone("Europe/Oslo"),
    pl.Series("wait", [timedelta(seconds=1.5)], pl.Duration("ms")),
    pl.Series("lap", [timedelta(seconds=2.5)], pl.Duration("ns")),
    pl.Series("kind", ["x"], pl.Categorical),
    pl.Series("list", [[[1], []]]),
    pl.Series("struct", [{"n": 1, "at": moment}]),
    pl.Series("nothing", [None]),
    pl.Series("file_row_number", [7]),
]).write_parquet("types.parquet")

pl.DataFrame([
    pl.Series("naive", [1_000_000_001]).cast(pl.Datetime("ns")),
    pl.Series("zoned", [1_000_000_001]).cast(pl.Datetime("ns", "UTC")),
    pl.Series("clock", [1_000_000_001]).cast(pl.Time),
    pl.Series("lap", [1_000_000_001]).cast(pl.Duration("ns")),
    pl.Series("list", [[1_000_000_001]]).cast(pl.List(pl.Datetime("ns"))),
]).write_parquet("nanoseconds.parquet")

pl.DataFrame([pl.Series("n", [5], pl.Int128)]).write_parquet("int128.parquet")

pq.write_table(pa.table({
    "map": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int32())),
    "offset": pa.array([0], pa.timestamp("s", "+02:00")),
    "wait": pa.array([3], pa.duration("s")),
}), "pyarrow.parquet")
