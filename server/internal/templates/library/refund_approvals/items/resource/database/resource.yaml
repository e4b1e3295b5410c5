description: Made-up refund requests
resource_type: sqlite
value:
  path: refund_approvals.sqlite
