import flowfile as ff
from datetime import timedelta
df = ff.from_dict({"e": []}, schema={"e": ff.Int64})
df = df.select(timedelta())
df = df.group_by("literal").agg(out=ff.lit([]).list.reverse())
