-- The sandbox's own schema, and what tells the app's tables from Supabase's.

create schema trout;
create table trout.platform as select oid as schema from pg_namespace where nspname <> 'public';

create function trout.is_the_apps(schema oid) returns boolean language sql stable
  as $$ select $1 not in (select schema from trout.platform) and $1 <> pg_my_temp_schema() $$;

-- As people write it: bare if it is in `public`.
create function trout.name_of(relation oid) returns text language sql stable as $$
  select concat_ws('.', nullif(nspname, 'public'), relname)
  from pg_class join pg_namespace on pg_namespace.oid = relnamespace where pg_class.oid = $1
$$;

-- Allows each command that no policy is known for, so that a table made from the generated types can be used.
create function trout.open_up(relation regclass) returns void language plpgsql as $$
declare
  command record;
begin
  for command in
    select * from (values ('r', 'select using'), ('a', 'insert with check'), ('w', 'update using'), ('d', 'delete using'))
      as commands (letter, clause)
    where not exists (select from pg_policy where polrelid = relation and polcmd::text in (letter, '*'))
  loop
    execute format('create policy %I on %s for %s (true)', 'unknown ' || command.letter, relation, command.clause);
  end loop;
end
$$;
