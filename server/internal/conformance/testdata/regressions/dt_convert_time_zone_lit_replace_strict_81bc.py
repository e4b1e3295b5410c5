import flowfile as ff
from datetime import datetime
df = ff.from_dict({"e": []}, schema={"e": ff.UInt8})
df = df.select(ff.lit(datetime(2024, 1, 1)).dt.convert_time_zone("Asia/Kolkata").replace_strict({datetime(1969, 12, 7): 1}, default=0))
