import flowfile as ff
import polars.selectors as cs
df = ff.from_dict({"f": []}, schema={"f": ff.Boolean})
df = df.interpolate()
df = df.select((~cs.numeric()))
