import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": ["é", "日本語", "Café au lait", "é", "日本語"], "b": ["ΟΔΟΣ", "é", "é", "ΟΔΟΣ", None], "c": ["it's", "a", "", "it's", "x-12.y"], "d": [1234, 1234, 5, 1, 1234], "e": [None, None, 2, 0, 1], "f": [False, None, None, True, True]}, schema={"a": ff.String, "b": ff.String, "c": ff.String, "d": ff.Int64, "e": ff.UInt32, "f": ff.Boolean})
df = df.limit()
df = df.limit()
df = df.select(ff.repeat(ff.lit("a").cast(ff.String), 2))
