import flowfile as ff
import polars.selectors as cs
df = ff.from_dict({"h": [], "i": []}, schema={"h": ff.List(ff.Int64), "i": ff.List(ff.Int64)})
df = df.group_by("i", maintain_order=True).mean()
df = df.select(ff.row_index(), cs.float())
