import flowfile as ff
from datetime import date, datetime

formulas = [
    'year([d])',
    'quarter([d])',
    'month([d])',
    'week([t])',
    'day([d])',
    'dayofyear([d])',
    'weekday([d])',
    'dayofweek([t])',
    'hour([t])',
    'minute([t])',
    'second([t])',
    'start_of_month([d])',
    'end_of_month([t])',
    'add_seconds([t], 2)',
    'add_minutes([t], [n])',
    'add_hours([t], 1)',
    'add_days([d], [n])',
    'add_weeks([d], 1)',
    'add_months([d], [n])',
    'add_years([d], 1)',
    'date_diff_days([t], to_date("2024-01-01"))',
    'datetime_diff_seconds([t], [d])',
    'datetime_diff_nanoseconds([t], [d])',
    'date_trim([t], "hour")',
    'date_truncate([d], "1w")',
    'format_date([t])',
    'format_date([d], "%d %b")',
    'to_date([s])',
    'to_datetime([s])',
    'now() > [t]',
    'today() > [t]',
]
df = ff.from_dict({
    "d": [date(2024, 1, 31), date(2023, 12, 31), None],
    "t": [datetime(2024, 2, 29, 23, 59, 58), None, datetime(2021, 1, 3, 4, 5)],
    "s": ["2024-03-01", "2024-03-01 10:00:00", None],
    "n": [1, -2, 3],
})
df = df.with_columns(flowfile_formulas=formulas, output_column_names=formulas)
