-- database f/refund_approvals/database
-- :customer (text) = Harbour Cafe
-- :amount (float) = 42.5
-- :reason (text) = Arrived broken
INSERT INTO refunds (customer, amount, reason)
VALUES (:customer, :amount, :reason)
RETURNING *
