import flowfile as ff
df = ff.from_dict({"b": []}, schema={"b": ff.Datetime("us", "Europe/Amsterdam")})
df = df.sql('SELECT * FROM self WHERE b IS NOT NULL')
