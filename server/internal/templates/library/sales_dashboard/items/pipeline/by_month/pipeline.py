import flowfile as ff

orders = ff.read_csv("sales_dashboard_orders.csv")
dated = orders.with_columns(month=ff.col("day").dt.strftime("%Y-%m"))
totals = dated.group_by("month", "region", "product").agg(
    orders=ff.len(),
    revenue=(ff.col("quantity") * ff.col("unit_price")).sum().round(2),
)
# The app gets these rows.
by_month = totals.sort("month", "region", "product")
