import flowfile as ff
from datetime import datetime
df = ff.from_dict({"a": ["b"], "c": [datetime(2024, 3, 31, 12, 0, 0, 120000)]}, schema={"a": ff.String, "c": ff.Datetime("us", "Europe/Amsterdam")})
df = df.sql('SELECT c AS x, a FROM t', table_name="t")
