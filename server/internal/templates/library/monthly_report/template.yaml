title: Monthly report
summary: Three regions' untidy spreadsheets become one Excel report of revenue by month and product.
kind: pipeline
order: 1
writes: [monthly_report.xlsx]
steps:
  - item: pipeline/report
    text: Select any step to see its rows. The three at the top show how each file is cleaned up.
  - item: pipeline/report
    text: Press Run. It saves the report as monthly_report.xlsx.
  - page: files/monthly_report_north.xlsx
    text: Next month, put the new file in with Replace. You are told what it would break before anything is overwritten.
