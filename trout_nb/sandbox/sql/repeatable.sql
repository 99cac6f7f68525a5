-- Makes chance follow setseed, so that a replay of the same statements gives the same ids.

alter function pg_catalog.gen_random_uuid() rename to gen_unrepeatable_uuid;
create function pg_catalog.gen_random_uuid() returns uuid language sql volatile as $$
  select overlay(overlay(md5(random()::text || random()::text) placing '4' from 13) placing '8' from 17)::uuid
$$;

-- The clock stands still, so a sleep would never end.
alter function pg_catalog.pg_sleep(double precision) rename to pg_endless_sleep;
create function pg_catalog.pg_sleep(double precision) returns void language sql as '';

create or replace function extensions.gen_random_uuid() returns uuid language sql volatile
  as 'select pg_catalog.gen_random_uuid()';
create or replace function extensions.uuid_generate_v4() returns uuid language sql volatile
  as 'select pg_catalog.gen_random_uuid()';
create or replace function extensions.gen_random_bytes(integer) returns bytea language sql volatile strict as $$
  select substring(string_agg(sha256(random()::text::bytea), '') for $1) from generate_series(0, $1 / 32)
$$;

alter table storage.objects alter id set default pg_catalog.gen_random_uuid();
alter table auth.identities alter id set default pg_catalog.gen_random_uuid();
