import flowfile as ff

formulas = [
    'negation([x])',
    'abs([n])',
    'sign([n])',
    'ceil([x])',
    'floor([x])',
    'sqrt([n])',
    'exp([x])',
    'log([n])',
    'log2([n])',
    'log10([n])',
    'sin([x])',
    'cos([x])',
    'tan([x])',
    'asin([x])',
    'acos([x])',
    'atan([x])',
    'tanh([x])',
    'power([n], 2)',
    'pow([x], 2)',
    'mod([n], 3)',
    'round([x], 0)',
    'round([x], 1)',
    'negative()',
]
df = ff.from_dict({"x": [0.5, -0.25, 2.5, None], "n": [7, -7, 100, 1]})
df = df.with_columns(flowfile_formulas=formulas, output_column_names=formulas)
