import flowfile as ff
from datetime import datetime
df = ff.from_dict({"select": []}, schema={"select": ff.Float32})
df = df.select(ff.repeat(datetime(1, 3, 12), 1))
