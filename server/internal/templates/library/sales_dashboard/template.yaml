title: Dashboard app
summary: A page of totals, charts and a table, with a filter, over the rows of a pipeline.
kind: app
order: 4
deploy: [pipeline/by_month]
steps:
  - item: app/dashboard
    text: Choose a region in the preview. Then change a title in App.tsx, and watch the preview follow.
  - item: pipeline/by_month
    text: The figures come from this pipeline. Point it at your own data and deploy it, and the app shows that.
  - item: app/dashboard
    text: Press Deploy, then Share for the address to give your team.
