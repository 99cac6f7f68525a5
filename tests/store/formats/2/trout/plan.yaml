# What is ready to test and what is blocked. `trout look` rewrites this.
version: 2
ready:
- kind: authorization
  target: /rest/v1/orders
  role: secondary
  base: supabase
  hidden: user_id=neq.:me
blocked:
- target: /logout
  reason: may_write
  detail: It signs out.
