# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 2
id: authorization-rest-v1-orders-secondary
kind: authorization
target: /rest/v1/orders
role: secondary
base: supabase
source: supabase/migrations/20250315090000_orders.sql
hidden: user_id=neq.:me
catches:
- a hidden row being served
checks:
- expect: the table orders to hold back its private rows
  kind: private_table
  request: GET /rest/v1/orders
  evidence: a read of those that `hidden` describes returned none in all 3 recordings
  provenance: observed
