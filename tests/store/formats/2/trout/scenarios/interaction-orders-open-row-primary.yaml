# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 2
id: interaction-orders-open-row-primary
kind: interaction
target: /orders
role: primary
steps:
- do: open_row
source: src/pages/Orders.tsx
third_parties:
- 127.0.0.1:36791
catches:
- controls that do nothing
checks:
- expect: that the steps can be taken
  kind: steps
  evidence: the control could be used in all 3 recordings
  provenance: observed
- expect: to land on /orders/:id
  kind: lands
  route: /orders/:id
  evidence: it ended there in all 3 recordings
  provenance: observed
- expect: it to open that row
  kind: opens
  evidence: the row's own words were in what it opened in all 3 recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  evidence: there was none in all 3 recordings
  provenance: observed
