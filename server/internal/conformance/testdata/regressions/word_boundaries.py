import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":["José Åse","Joséf x_é","éa aé a","",None,"日本 a-é\nb"]})
df = df.select(c=a.str.contains(r"\bJosé\b"),e=a.str.extract_all(r"\b\w"),n=a.str.count_matches(r"\ba\b|é\b"),r=a.str.replace_all(r"\b(\w)(\w*)\b","${2}_${1}é"),f=a.str.find(r"(?i)\båSE"),x=a.str.extract(r"(.)\B(.)\b",2),g=a.str.extract_groups(r"\b(?<w>\w+) (z)?"),k=a.str.replace(r"\b[^a]{2}","-"))
