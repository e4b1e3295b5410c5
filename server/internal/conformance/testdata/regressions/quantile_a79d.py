import flowfile as ff
from datetime import date
df = ff.from_dict({"a": [date(2024, 2, 1), date(2024, 2, 1), date(2024, 1, 31), date(2024, 2, 29)]}, schema={"a": ff.Date})
df = df.quantile(0.9, interpolation="linear")
