import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [], "b": [], "c": [], "d": []}, schema={"a": ff.String, "b": ff.Datetime("us", "Europe/Amsterdam"), "c": ff.Datetime("us", "Europe/Amsterdam"), "d": ff.String})
df = df.group_by("a", maintain_order=True).agg(out=ff.col("b").dt.to_string("%d/%m/%Y %I:%M %p").str.to_datetime(ambiguous="null"))
df = df.with_columns(out=ff.col("out").null_count())
