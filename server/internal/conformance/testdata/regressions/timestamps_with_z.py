import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":["2024-03-31T00:30:00Z","2024-03-31T00:30:00.5Z","2024-03-31T00:30Z","2024-03-31T00:30:00+02:00","2024-03-31T00:30:00",None]})
df = df.select(u=a.str.to_datetime(time_zone="UTC",strict=False),o=a.str.to_datetime(time_zone="Europe/Oslo",strict=False),c=a.cast(pl.Datetime,strict=False),h=a.str.to_datetime("%Y-%m-%dT%H:%M:%S%#z",strict=False),z=a.str.to_datetime("%Y-%m-%dT%H:%M:%S%z",strict=False),p=a.str.to_datetime("%+",strict=False).dt.to_string("%F %Z"))
