# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 3
id: journey-change-addresses-primary-sandbox
kind: journey
target: /account/addresses
role: primary
where: sandbox
steps:
- do: open
  name: /account/addresses
- do: click
  role: button
  name: Actions
  row: Pebble address
  place: 1
  among: f017 3697 c129 3ff1 6d00 19a3 f582 73c6 7b77 2f22 d70a
- do: click
  role: menuitem
  name: Edit
  among: ed09 ed20
- do: fill
  entries:
  - role: text
    name: Label
    value: Alder Weir
    key: label
  - role: text
    name: Street
    value: Bracken Hollow
    key: street
  - role: text
    name: City
    value: Copper Meadow
    key: city
  among: 55a1 eae9 0b1f 7a51 586c
- do: click
  role: button
  name: Save address
  writes: true
  among: 55a1 eae9 0b1f 7a51 586c
- do: reload
source: src/pages/account/Addresses.tsx
name: change-addresses
third_parties:
- 127.0.0.1:33517
lacks:
- GET /api/status
seed:
  addresses: 433b42
passes:
- /account/addresses
catches:
- other values on the screen
- a save that stores nothing
- the wrong row
- every row
- the wrong column
- a write that is refused
- a row lost from another table
checks:
- expect: no request of its own to fail
  kind: requests
  step: 1
  evidence: there was none in both recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  step: 1
  evidence: there was none in both recordings
  provenance: observed
- expect: no request of its own to fail
  kind: requests
  step: 2
  evidence: there was none in both recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  step: 2
  evidence: there was none in both recordings
  provenance: observed
- expect: no error message
  kind: alerts
  step: 2
  evidence: there was none in both recordings
  provenance: observed
- expect: no undefined, NaN or Invalid Date
  kind: junk
  step: 2
  evidence: there was none in both recordings
  provenance: observed
- expect: no request of its own to fail
  kind: requests
  step: 3
  evidence: there was none in both recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  step: 3
  evidence: there was none in both recordings
  provenance: observed
- expect: no error message
  kind: alerts
  step: 3
  evidence: there was none in both recordings
  provenance: observed
- expect: no undefined, NaN or Invalid Date
  kind: junk
  step: 3
  evidence: there was none in both recordings
  provenance: observed
- expect: the same figures, dates and texts
  kind: exact_values
  step: 3
  values:
  - text | Label | Pebble address
  - text | Street | 3 Pebble Street
  - text | City | Atlanta
  evidence: the seed gave these in both recordings
  provenance: observed
- expect: no request of its own to fail
  kind: requests
  step: 4
  evidence: there was none in both recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  step: 4
  evidence: there was none in both recordings
  provenance: observed
- expect: no error message
  kind: alerts
  step: 4
  evidence: there was none in both recordings
  provenance: observed
- expect: no undefined, NaN or Invalid Date
  kind: junk
  step: 4
  evidence: there was none in both recordings
  provenance: observed
- expect: it to change a row in addresses
  kind: saves
  step: 5
  table: addresses
  updated:
    id 1001:
      city: Copper Meadow
      label: Alder Weir
      street: Bracken Hollow
  evidence: the database had these changes in both recordings
  provenance: observed
- expect: PATCH /rest/v1/addresses to go through
  kind: goes_through
  step: 5
  request: PATCH /rest/v1/addresses
  screen: /account/addresses
  required:
  - city
  - label
  - street
  evidence: it did in both recordings
  provenance: observed
- expect: no request of its own to fail
  kind: requests
  step: 5
  evidence: there was none in both recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  step: 5
  evidence: there was none in both recordings
  provenance: observed
- expect: to land on /account/addresses
  kind: lands
  step: 5
  route: /account/addresses
  evidence: it ended there in both recordings
  provenance: observed
- expect: loading to end
  kind: loaded
  step: 5
  evidence: no spinner was left in both recordings
  provenance: observed
- expect: no error message
  kind: alerts
  step: 5
  evidence: there was none in both recordings
  provenance: observed
- expect: no other table to change
  kind: saves_no_more
  step: 5
  tables:
  - addresses
  evidence: none did in both recordings
  provenance: observed
- expect: the screen to show "Copper Meadow" and to be rid of "Pebble address"
  kind: result
  step: 5
  shows:
  - Copper Meadow
  - Alder Weir
  - Bracken Hollow
  hides:
  - Pebble address
  - 3 Pebble Street
  closes: true
  evidence: it was so in both recordings
  provenance: observed
- expect: no undefined, NaN or Invalid Date
  kind: junk
  step: 5
  evidence: there was none in both recordings
  provenance: observed
- expect: the same rows in the list that begins with "Maple address"
  kind: exact_rows
  step: 5
  count: 6
  records:
  - - text |  | Maple address
    - text |  | 17 Maple Street
    - text |  | Portland
  - - text |  | Alder Weir
    - text |  | Bracken Hollow
    - text |  | Copper Meadow
  - - text |  | Garnet address
    - text |  | 12 Garnet Street
    - text |  | Boston
  - - text |  | Indigo address
    - text |  | 13 Indigo Street
    - text |  | Atlanta
  - - text |  | Ember address
    - text |  | 2 Ember Street
    - text |  | Chicago
  - - text |  | Fjord address
    - text |  | 18 Fjord Street
    - text |  | Seattle
  evidence: the seed gave these in both recordings
  provenance: observed
- expect: no request of its own to fail
  kind: requests
  evidence: there was none in both recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  evidence: there was none in both recordings
  provenance: observed
- expect: that each step can be taken
  kind: walks
  evidence: it could in both recordings
  provenance: observed
- expect: no error message
  kind: alerts
  evidence: there was none in both recordings
  provenance: observed
- expect: the screen to show "Copper Meadow" and to be rid of "Pebble address"
  kind: result
  shows:
  - Copper Meadow
  - Alder Weir
  - Bracken Hollow
  hides:
  - Pebble address
  - 3 Pebble Street
  evidence: it was so in both recordings
  provenance: observed
- expect: no undefined, NaN or Invalid Date
  kind: junk
  evidence: there was none in both recordings
  provenance: observed
- expect: the same rows in the list that begins with "Maple address"
  kind: exact_rows
  count: 6
  records:
  - - text |  | Maple address
    - text |  | 17 Maple Street
    - text |  | Portland
  - - text |  | Alder Weir
    - text |  | Bracken Hollow
    - text |  | Copper Meadow
  - - text |  | Garnet address
    - text |  | 12 Garnet Street
    - text |  | Boston
  - - text |  | Indigo address
    - text |  | 13 Indigo Street
    - text |  | Atlanta
  - - text |  | Ember address
    - text |  | 2 Ember Street
    - text |  | Chicago
  - - text |  | Fjord address
    - text |  | 18 Fjord Street
    - text |  | Seattle
  evidence: the seed gave these in both recordings
  provenance: observed
