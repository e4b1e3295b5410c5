import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [None, None, "+3", "-5", "-5"], "b": ["banana", "x-12.y", "a", "ab", "it's"], "c": ["x", None, "1.5", "NaN", "1.5"], "d": [-0.25, None, float("nan"), 0.0, float("nan")], "e": [-0.25, float("nan"), 1.5, float("nan"), 1.5]}, schema={"a": ff.String, "b": ff.String, "c": ff.String, "d": ff.Float32, "e": ff.Float32})
df = df.select(ff.col("d").cast(ff.List(ff.Float64)))
