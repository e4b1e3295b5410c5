summary: Sales dashboard
