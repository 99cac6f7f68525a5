-- Extensions that would call out or keep time. Their functions take the same arguments, and do nothing.

-- With these rows, CREATE EXTENSION IF NOT EXISTS finds them installed.
insert into pg_extension (oid, extname, extowner, extnamespace, extrelocatable, extversion)
select (4000000000 + number)::oid, name, 'postgres'::regrole, 'extensions'::regnamespace, true, '1.0'
from unnest(array['http', 'moddatetime', 'pg_cron', 'pg_graphql', 'pg_net', 'pg_stat_statements', 'pgjwt', 'pgsodium',
  'supabase_vault']) with ordinality as listed (name, number);

create schema net;
create function net.http_post(
  url text, body jsonb default '{}', params jsonb default '{}', headers jsonb default '{}',
  timeout_milliseconds integer default 2000
) returns bigint language sql as 'select 1';
create function net.http_get(
  url text, params jsonb default '{}', headers jsonb default '{}', timeout_milliseconds integer default 2000
) returns bigint language sql as 'select 1';

create schema supabase_functions;
create function supabase_functions.http_request() returns trigger language plpgsql as 'begin return new; end';
grant usage on schema net, supabase_functions to anon, authenticated, service_role;

create schema cron;
create table cron.job (jobid bigserial primary key, jobname text unique, schedule text, command text, active boolean);
create table cron.job_run_details (
  runid bigint, jobid bigint, status text, return_message text, start_time timestamptz, end_time timestamptz
);
create function cron.schedule(job_name text, schedule text, command text) returns bigint language sql as $$
  insert into cron.job (jobname, schedule, command, active) values ($1, $2, $3, true)
  on conflict (jobname) do update set schedule = $2, command = $3
  returning jobid
$$;
create function cron.schedule(schedule text, command text) returns bigint language sql
  as 'select cron.schedule(null, $1, $2)';
create function cron.unschedule(job_name text) returns boolean language sql
  as 'delete from cron.job where jobname = $1; select true';
create function cron.unschedule(job_id bigint) returns boolean language sql
  as 'delete from cron.job where jobid = $1; select true';

create schema vault;
create table vault.secrets (
  id uuid primary key default gen_random_uuid(),
  name text unique,
  description text not null default '',
  secret text not null,
  created_at timestamptz default now(),
  updated_at timestamptz default now()
);
create view vault.decrypted_secrets as select *, secret as decrypted_secret from vault.secrets;
create function vault.create_secret(
  new_secret text, new_name text default null, new_description text default '', new_key_id uuid default null
) returns uuid language sql as 'insert into vault.secrets (secret, name, description) values ($1, $2, $3) returning id';

create function extensions.moddatetime() returns trigger language plpgsql as $$
begin
  return jsonb_populate_record(new, jsonb_build_object(tg_argv[0], now()));
end
$$;
