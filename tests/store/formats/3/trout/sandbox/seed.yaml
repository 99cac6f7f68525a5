# The sandbox's clock and accounts. The rows load after the migration that is named here.
version: 1
after: 1_members.sql
moment: '2026-06-17T17:30:00Z'
accounts:
- role: primary
  id: fa17a873-5d44-41e3-8ad1-f4fcfdc1b064
  email: primary@example.com
  name: Ada Brooks
  app_metadata:
    provider: email
    providers:
    - email
  user_metadata:
    full_name: Ada Brooks
