import flowfile as ff
from datetime import datetime
df = ff.from_dict({"b": [datetime(2024, 1, 1), datetime(2024, 3, 31, 0, 30)], "f": [-2.5, float("nan")]}, schema={"b": ff.Datetime("us", "Europe/Amsterdam"), "f": ff.Float64})
df = df.rolling("b", period="1y").agg(ff.col("f").max())
