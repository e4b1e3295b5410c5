import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":["a b a a","ab",None,"","abcd,"],"b":[None,"x","y","z",None]})
df = df.select(n=a.str.replace("a","$0",n=2,literal=True),v=a.str.replace(" ",pl.col("b")),s=a.str.split(",",inclusive=True),m=a.str.replace_many(["abcd","bc","b","ab"],["1","2","3","4"]),l=a.str.replace_many({"ABCD":"1","b":"2"},leftmost=True,ascii_case_insensitive=True),e=(a+"-.\\[é").str.escape_regex())
