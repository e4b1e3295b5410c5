import flowfile as ff
from datetime import date
df = ff.from_dict({"f": []}, schema={"f": ff.Int64})
df = df.select(ff.date(2024, 2, 29))
df = df.group_by("date").agg(out=ff.business_day_count(date(2024, 2, 29), date(2021, 1, 3)))
