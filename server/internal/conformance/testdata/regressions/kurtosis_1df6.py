import flowfile as ff
df = ff.from_dict({"{0}": [1.5, -0.25, 0.0]}, schema={"{0}": ff.Float32})
df = df.select(ff.col("{0}").kurtosis())
