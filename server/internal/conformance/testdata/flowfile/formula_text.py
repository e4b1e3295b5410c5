import flowfile as ff

formulas = [
    'concat([s], "-", [n])',
    'length([s])',
    'uppercase([s])',
    'lowercase(uppercase([s]))',
    'titlecase([s])',
    'trim([s])',
    'left_trim([s])',
    'right_trim([s])',
    'reverse([s])',
    'left([s], 3)',
    'right([s], [n])',
    'mid([s], 1, 3)',
    'substring([s], [n], 2)',
    'starts_with([s], "ba")',
    'ends_with([s], " ")',
    'repeat([s], [n])',
    'split([s], "a")',
    'count_match([s], "a[nu]")',
    'find_position([s], "au")',
    'replace([s], "a", "$1")',
    'pad_left([s], 8, "*")',
    'pad_right([s], 8)',
    'string_similarity([s], "bandana")',
    'string_similarity([s], "bandana", "jaro_winkler")',
    'string_similarity([s], reverse([s]), "fuzzy")',
]
df = ff.from_dict({"s": [" café au lait ", "banana", "", None], "n": [2, 1, 3, 1]})
df = df.with_columns(flowfile_formulas=formulas, output_column_names=formulas)
