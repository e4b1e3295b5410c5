import flowfile as ff
from datetime import date
df = ff.from_dict({"d": []}, schema={"d": ff.Date})
df = df.select((date(2023, 12, 31) != ff.col("d")))
