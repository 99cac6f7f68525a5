-- Adds an account. The salt is fixed and cheap, so that the rows repeat and signing in is quick.
with added as (
  insert into auth.users (
    id, email, encrypted_password, email_confirmed_at, raw_app_meta_data, raw_user_meta_data, created_at
  )
  values (
    ($1 ->> 'id')::uuid, $1 ->> 'email', extensions.crypt($1 ->> 'password', '$2a$04$sandboxsandboxsandboxu'),
    now() - interval '90 days', $1 -> 'app_metadata', $1 -> 'user_metadata', now() - interval '90 days'
  )
  returning id, email
)
insert into auth.identities (id, provider, provider_id, user_id, identity_data)
select id, 'email', id, id, jsonb_build_object('sub', id, 'email', email) from added
returning 1
