# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 3
id: screen-orders-anonymous
kind: screen
target: /orders
role: anonymous
ignores:
- the values of its data
catches:
- GET /api/orders answering 500
- GET /api/orders answering with no rows
- the screen's own content removed
- GET /api/orders losing the field name
- every row shown twice
checks:
- expect: status 200
  kind: status
  status: 200
  evidence: it answered 200 in all 3 recordings
  provenance: observed
- expect: its content security policy to let it load what it did
  kind: content_policy
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: no request of its own to fail
  kind: requests
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: to land on /orders
  kind: lands
  route: /orders
  evidence: it ended there in all 3 recordings
  provenance: observed
- expect: GET /api/orders to answer with rows in the same shape
  kind: reply
  request: GET /api/orders
  status: 200
  rows: true
  fields:
    id: number
    name: text
  evidence: it answered so in all 3 recordings
  provenance: observed
- expect: the screen to show
  kind: visible
  evidence: it had content in all 3 recordings
  provenance: observed
- expect: loading to end
  kind: loaded
  evidence: no spinner was left in all 3 recordings
  provenance: observed
- expect: no error message
  kind: alerts
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: no undefined, NaN or Invalid Date
  kind: junk
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: the link "Home" to /
  kind: element
  role: link
  name: Home
  frame: true
  usable: true
  route: /
  evidence: in the source, and usable on the screen in all 3 recordings
  provenance: observed
- expect: the link "Orders" to /orders
  kind: element
  role: link
  name: Orders
  frame: true
  usable: true
  route: /orders
  evidence: in the source, and usable on the screen in all 3 recordings
  provenance: observed
- expect: the link "Help" to /help
  kind: element
  role: link
  name: Help
  frame: true
  usable: true
  route: /help
  evidence: in the source, and usable on the screen in all 3 recordings
  provenance: observed
- expect: the heading "Your orders"
  kind: element
  role: heading
  name: Your orders
  usable: true
  evidence: in the source, and usable on the screen in all 3 recordings
  provenance: observed
- expect: the button "Export"
  kind: element
  role: button
  name: Export
  usable: true
  evidence: in the source, and usable on the screen in all 3 recordings
  provenance: observed
- expect: the button "Details"
  kind: element
  role: button
  name: Details
  usable: true
  evidence: in the source, and usable on the screen in all 3 recordings
  provenance: observed
- expect: its list to have rows
  kind: rows
  field: name
  evidence: it had some in all 3 recordings
  provenance: observed
- expect: it to show the name that GET /api/orders returns
  kind: shown
  request: GET /api/orders
  field: name
  evidence: the reply's values were on the screen in all 3 recordings
  provenance: observed
- expect: each row to show the name of its record in GET /api/orders
  kind: value
  request: GET /api/orders
  field: name
  form: text
  in_rows: true
  by: name
  evidence: each record's value was in that record's place in all 3 recordings
  provenance: observed
- expect: the rows of orders in ascending order of name
  kind: order
  request: GET /api/orders
  field: name
  direction: ascending
  by: name
  evidence: they were in all 3 recordings
  provenance: observed
- expect: each row once
  kind: once
  evidence: no row was like another in all 3 recordings
  provenance: observed
- expect: the title "Site"
  kind: title
  name: Site
  evidence: in the source, and in all 3 recordings
  provenance: observed
