import flowfile as ff
import polars.selectors as cs
df = ff.from_dict({"a": []}, schema={"a": ff.Boolean})
df = df.interpolate()
df = df.select(cs.boolean())
