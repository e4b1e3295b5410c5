import flowfile as ff
from datetime import datetime
df = ff.from_dict({"c": [datetime(1969, 12, 31, 18, 5, 7, 500)]}, schema={"c": ff.Datetime})
df = df.select(ff.col("c").dt.to_string("%d.%m.%y").str.to_date(format="%d.%m.%y"))
