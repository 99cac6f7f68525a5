# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 2
id: screen-orders-id-primary
kind: screen
target: /orders/:id
role: primary
lead:
  screen: /orders
  request: GET /rest/v1/orders
  field: id
source: src/pages/OrderDetail.tsx
recorded_rows:
- 1e08
- '8841'
- '4552'
third_parties:
- 127.0.0.1:36791
ignores:
- a button that differs between recordings
- text that differs between recordings
- the values of its data
catches:
- GET /rest/v1/orders answering 500
- GET /rest/v1/orders answering with no rows
- GET /rest/v1/orders losing the field order_items.price_cents
checks:
- expect: no error message
  kind: alerts
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: its content security policy to let it load what it did
  kind: content_policy
  evidence: nothing was blocked in all 3 recordings
  provenance: observed
- expect: it to show the number of its record in GET /rest/v1/orders
  kind: value
  name: number
  request: GET /rest/v1/orders
  by: status
  form: number
  evidence: each record's value was in that record's place in all 3 recordings
  provenance: observed
- expect: the figure by "Order" to follow from the same data as it did
  kind: total
  name: Order
  query: c3c63fd0
  known:
  - c8df6bb3
  evidence: the data accounted for it in all 3 recordings
  provenance: observed
