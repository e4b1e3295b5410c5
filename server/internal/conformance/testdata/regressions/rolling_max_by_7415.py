import flowfile as ff
from datetime import date, datetime
df = ff.from_dict({"len": [date(2024, 2, 1), date(2024, 1, 31)], "c": [datetime(2024, 10, 27, 5), datetime(2024, 3, 31, 0, 30)]}, schema={"len": ff.Date, "c": ff.Datetime})
df = df.with_columns(out=ff.col("c").rolling_max_by(ff.col("len"), "12h", closed="left"))
