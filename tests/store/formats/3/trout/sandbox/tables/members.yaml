# Made-up rows of members. Edit them freely: a refresh keeps what you write.
version: 1
rows:
- id: 1001
  zip: 0123
  active: no
  left_at: null
  settings:
    seats: 2
    paid: true
