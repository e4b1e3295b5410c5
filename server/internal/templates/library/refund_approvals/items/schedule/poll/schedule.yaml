summary: Look for new refund requests
schedule: "*/5 * * * *"
timezone: UTC
script_path: f/refund_approvals/review
kind: workflow
