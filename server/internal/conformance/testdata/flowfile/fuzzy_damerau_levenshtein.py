import flowfile as ff

left = ff.from_dict({"name": ["Martha", "café", "Acme Ltd", "ACME LTD", None, "Jon"], "city": ["Oslo", "Paris", "Berlin", "Rome", "Oslo", "Oslo"]})
right = ff.from_dict({"name": ["marhta", "cafe", "Acme Ltd.", "John", None, "John"], "town": ["Olso", "paris", "Berlim", "Oslo", "Oslo", "Bern"]})
df = left.fuzzy_join(right, [ff.FuzzyMapping("name", threshold_score=70, fuzzy_type="damerau_levenshtein")])
