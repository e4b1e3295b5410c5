import flowfile as ff
from datetime import date
df = ff.from_dict({"e": [2]}, schema={"e": ff.UInt32})
df = df.with_columns(out=ff.lit(date(2024, 1, 31)).dt.to_string("%d.%m.%y").str.to_date())
