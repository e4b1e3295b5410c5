import flowfile as ff

# A title above the header, a total below the rows, and "n/a" among the numbers.
north = ff.read_excel("monthly_report_north.xlsx", skip_rows=3, skip_footer=1, null_values=["n/a"])
# Saved by a German Excel: semicolons, 1.234,50 € and the day first.
south = ff.read_csv(
    "monthly_report_south.csv",
    encoding="windows-1252",
    separator=";",
    decimal_comma=True,
    thousands=".",
    currency=["€"],
    date_format="%d.%m.%Y",
    drop_empty_rows=True,
)
# The month comes first, and a refund is in brackets.
west = ff.read_csv(
    "monthly_report_west.csv",
    thousands=",",
    currency=["€"],
    accounting=True,
    date_format="%m/%d/%Y",
)

# The regions name their columns differently.
north_sales = north.select(day=ff.col("Date").dt.date(), product="Product", amount="Amount")
south_sales = south.select(day="Datum", product="Produkt", amount="Betrag")
west_sales = west.select(day="sold on", product="item", amount="total")

sales = ff.concat([north_sales, south_sales, west_sales])
# "kettle " and "Kettle" are one product.
tidy = sales.with_columns(
    month=ff.col("day").dt.strftime("%Y-%m"),
    product=ff.col("product").str.strip_chars().str.to_titlecase(),
)
totals = tidy.group_by("month", "product").agg(
    sales=ff.len(),
    revenue=ff.col("amount").sum().round(2),
)
report = totals.sort("month", "product")
report.write_excel("monthly_report.xlsx")
