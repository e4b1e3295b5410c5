import flowfile as ff
from datetime import date
df = ff.from_dict({"b": [2]}, schema={"b": ff.Int8})
df = df.group_by("b").agg(out=ff.lit(date(2023, 12, 31)).flatten())
