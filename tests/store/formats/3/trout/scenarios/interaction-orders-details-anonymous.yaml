# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 3
id: interaction-orders-details-anonymous
kind: interaction
target: /orders
role: anonymous
steps:
- do: click
  role: button
  name: Details
catches:
- controls that do nothing
checks:
- expect: its content security policy to let it load what it did
  kind: content_policy
  evidence: there was none in both recordings
  provenance: observed
- expect: no request of its own to fail
  kind: requests
  evidence: there was none in both recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  evidence: there was none in both recordings
  provenance: observed
- expect: that the steps can be taken
  kind: steps
  evidence: the control could be used in both recordings
  provenance: observed
- expect: loading to end
  kind: loaded
  evidence: no spinner was left in both recordings
  provenance: observed
- expect: no error message
  kind: alerts
  evidence: there was none in both recordings
  provenance: observed
- expect: no undefined, NaN or Invalid Date
  kind: junk
  evidence: there was none in both recordings
  provenance: observed
- expect: the heading "Send by post"
  kind: element
  role: heading
  name: Send by post
  usable: true
  evidence: in the source, and usable on the screen in both recordings
  provenance: observed
- expect: something new to show
  kind: changes
  adds: true
  evidence: it did in both recordings
  provenance: observed
