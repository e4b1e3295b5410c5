import flowfile as ff
from datetime import date
df = ff.from_dict({"c": [None]}, schema={"c": ff.Int64})
df = df.filter(ff.lit(date(2024, 2, 1)).dt.is_leap_year().or_(ff.col("c").is_finite(), ff.count()).is_not_null())
