# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 3
id: policy-messages
kind: policy
target: messages
role: everyone
where: sandbox
catches:
- a migration that fails
- the table dropped
- every row opened to everyone
- every command refused
- a new hole
checks:
- expect: every new statement applies
  kind: migrations
  provenance: observed
- expect: it has what the code uses, and needs no more
  kind: columns
  columns:
  - id
  - sender_id
  - recipient_id
  - body
  required:
  - sender_id
  - recipient_id
  - body
  provenance: observed
- expect: a visitor can read no row
  kind: access
  role: anonymous
  others: none
  provenance: observed
- expect: a visitor can add no row
  kind: access
  role: anonymous
  command: insert
  others: none
  provenance: observed
- expect: a visitor can change no row
  kind: access
  role: anonymous
  command: update
  others: none
  provenance: observed
- expect: a visitor can delete no row
  kind: access
  role: anonymous
  command: delete
  others: none
  provenance: observed
- expect: a signed-in user can read their own rows
  kind: access
  role: primary
  own: all
  shared: all
  others: none
  provenance: observed
- expect: a signed-in user can add their own rows
  kind: access
  role: primary
  command: insert
  own: all
  shared: none
  others: none
  provenance: observed
- expect: a signed-in user can change no row
  kind: access
  role: primary
  command: update
  own: none
  shared: none
  others: none
  provenance: observed
- expect: a signed-in user can delete no row
  kind: access
  role: primary
  command: delete
  own: none
  shared: none
  others: none
  provenance: observed
- expect: the role admin can read their own rows
  kind: access
  role: admin
  own: all
  others: none
  provenance: observed
- expect: the role admin can add their own rows
  kind: access
  role: admin
  command: insert
  own: all
  others: none
  provenance: observed
- expect: the role admin can change no row
  kind: access
  role: admin
  command: update
  own: none
  others: none
  provenance: observed
- expect: the role admin can delete no row
  kind: access
  role: admin
  command: delete
  own: none
  others: none
  provenance: observed
- expect: the role coach can read their own rows
  kind: access
  role: coach
  own: all
  others: none
  provenance: observed
- expect: the role coach can add their own rows
  kind: access
  role: coach
  command: insert
  own: all
  others: none
  provenance: observed
- expect: the role coach can change no row
  kind: access
  role: coach
  command: update
  own: none
  others: none
  provenance: observed
- expect: the role coach can delete no row
  kind: access
  role: coach
  command: delete
  own: none
  others: none
  provenance: observed
- expect: nothing new is unsafe
  kind: hazards
  provenance: observed
