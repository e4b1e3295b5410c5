import flowfile as ff
from datetime import date, datetime
df = ff.from_dict({"g": []}, schema={"g": ff.Date})
df = df.select(ff.datetime_range(ff.lit(datetime(2024, 3, 31)).cast(ff.Datetime("us", "Europe/Amsterdam")).dt.round("1y"), date(2024, 2, 29), closed="left"))
