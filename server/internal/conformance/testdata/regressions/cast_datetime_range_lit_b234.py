import flowfile as ff
from datetime import date, datetime
df = ff.from_dict({"c0": []}, schema={"c0": ff.Float64})
df = df.select(ff.datetime_range(date(2024, 2, 29), ff.lit(datetime(2024, 3, 31)).cast(ff.Datetime("us", "Europe/Amsterdam"))))
