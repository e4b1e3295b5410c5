import flowfile as ff
from datetime import datetime
df = ff.from_dict({"f": []}, schema={"f": ff.Datetime})
df = df.select(ff.repeat(datetime(1969, 12, 7), 2))
