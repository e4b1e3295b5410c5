type: pipeline
path: f/sales_dashboard/by_month
