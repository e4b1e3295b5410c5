import flowfile as ff
df = ff.from_dict({"b": [1.0], "": [2.675]}, schema={"b": ff.Float64, "": ff.Float64})
df = df.sql('SELECT * FROM self WHERE b IS NOT NULL')
