# To switch a check off, add `muted: your reason` to it. A rebuild keeps that.
version: 3
id: write-account-edit-profile-save-changes-primary
kind: write
target: /account
role: primary
steps:
- do: click
  role: button
  name: Edit profile
- do: submit
  role: button
  name: Save changes
source: src/pages/account/ProfilePage.tsx
catches:
- controls that do nothing
checks:
- expect: no request of its own to fail
  kind: requests
  step: 1
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: no new uncaught error
  kind: errors
  step: 1
  evidence: there was none in all 3 recordings
  provenance: observed
- expect: that the steps can be taken
  kind: steps
  evidence: the control could be used in all 3 recordings
  provenance: observed
- expect: it to send PATCH /rest/v1/profiles with full_name, home_river
  kind: sends
  request: PATCH /rest/v1/profiles
  required:
  - full_name
  - home_river
  evidence: it was stopped before it left in all 3 recordings
  provenance: observed
- expect: the table to have the columns that it writes
  kind: columns
  evidence: a read of no rows found those columns in all 3 recordings
  provenance: observed
