import flowfile as ff
from datetime import datetime
df = ff.from_dict({"{0}": []}, schema={"{0}": ff.Float64})
df = df.select(datetime(2024, 3, 12))
df = df.group_by("literal").agg(out=ff.lit([]).list.n_unique())
