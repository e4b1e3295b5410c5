import flowfile as ff

df = ff.from_dict({"a": ["x", "q", "y", None, "b", "s", "w", "m"], "b": ["y", "r", "z", "b", "c", "s", "y", None]})
df = df.solve_graph("a", "b", "group")
