import flowfile as ff

formulas = [
    'equals([n], 2)',
    'does_not_equal([s], "0")',
    'is_empty([x])',
    'is_not_empty([x])',
    'is_string("a")',
    'ifnull([s], "n")',
    'nvl([n], 0)',
    'nullif([n], 2)',
    'contains([s], "^[0-9]")',
    'between([n], 1, 2)',
    'coalesce([x], [n], 9)',
    'coalesce([s], "n")',
    'greatest([n], 0)',
    'least([n], [x])',
    'not([n] > 1)',
    '"es" in [s]',
    '[n] > 0 and [x] > 0 or [s] = "0"',
    '[n] / 2',
    '[s] + "!"',
    'if [n] > 1 then "big" elseif [n] > 0 then "one" else "rest" endif',
    'to_string([x])',
    'to_integer([x])',
    'to_float([n])',
    'to_number([n])',
    'to_decimal([x] / 3, 2)',
    'to_boolean([s])',
    'to_boolean([x])',
]
df = ff.from_dict({"n": [1, 2, None, -3], "x": [0.5, None, 0.0, 2.0], "s": ["Yes", "0", None, "-1.50"]})
df = df.with_columns(flowfile_formulas=formulas, output_column_names=formulas)
