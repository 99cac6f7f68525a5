# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 2
id: screen-products-anonymous
kind: screen
target: /products
role: anonymous
source: src/pages/Products.tsx
third_parties:
- 127.0.0.1:36791
ignores:
- the values of its data
catches:
- GET /rest/v1/products answering 500
- GET /rest/v1/products answering with no rows
- GET /rest/v1/products losing the field description
checks:
- expect: no error message
  kind: alerts
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: its content security policy to let it load what it did
  kind: content_policy
  evidence: nothing was blocked in all 3 recordings
  provenance: observed
- expect: each row to show a link with id of its record in GET /rest/v1/products
  kind: value
  name: id
  request: GET /rest/v1/products
  rows: true
  by: name
  form: link
  evidence: each record's value was in that record's place in all 3 recordings
  provenance: observed
- expect: the rows of products in ascending order of name
  kind: order
  name: name
  usable: true
  request: GET /rest/v1/products
  by: name
  form: ascending
  evidence: they were in all 3 recordings
  provenance: observed
