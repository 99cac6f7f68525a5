-- Lets visits take turns at one database. Each has its own version of the tables that it has written to.

create function trout.sequences() returns text language sql as $$
  select jsonb_object_agg(sequence::text, pg_sequence_last_value(sequence))::text from trout.kept_sequences
$$;

create table trout.versions (digest text primary key, rows jsonb not null);

-- Keeps the rows of each table that has been written to since it was last loaded or kept. `held` has the version that
-- each had, where that is not the seed's.
create function trout.keep_written(held jsonb)
returns table (sql text, name text, is_the_apps boolean, key text[], version text, before jsonb, after jsonb)
language plpgsql as $$
declare
  changed trout.kept;
begin
  for changed in
    select * from trout.kept where coalesce(noted, digest) <> trout.digest_of(relation) order by relation::text
  loop
    sql := changed.relation::text;
    name := trout.name_of(changed.relation);
    is_the_apps := (select trout.is_the_apps(relnamespace) from pg_class where oid = changed.relation);
    key := array(
      select attname::text from pg_index join pg_attribute on attrelid = indrelid and attnum = any (indkey)
      where indrelid = changed.relation and indisprimary order by attnum
    );
    before := coalesce((select rows from trout.versions where digest = held ->> sql), changed.rows);
    after := trout.rows_of(changed.relation);
    version := md5(after::text);
    insert into trout.versions values (version, after) on conflict do nothing;
    update trout.kept set noted = trout.digest_of(relation) where relation = changed.relation;
    return next;
  end loop;
end
$$;

create function trout.empty(tables jsonb) returns void language plpgsql set session_replication_role = replica as $$
declare
  name text;
begin
  for name in select jsonb_object_keys(tables) loop
    execute format('delete from only %s', name::regclass);
  end loop;
end
$$;

-- Gives each of the emptied `tables` the rows of that version, and the sequences these values. For a null, they are the seed's.
-- The planner is told what it was before the vacuum, as another plan could give rows in another order.
create function trout.load(tables jsonb, sequences jsonb) returns void
language plpgsql set session_replication_role = replica as $$
declare
  given record;
begin
  for given in
    select relation, pages, tuples, coalesce(versions.rows, kept.rows) as rows
    from jsonb_each_text(tables) join trout.kept on relation = key::regclass
    left join trout.versions on versions.digest = value
  loop
    update pg_class set relpages = given.pages, reltuples = given.tuples, relallvisible = 0 where oid = given.relation;
    perform trout.add_rows(given.relation, given.rows);
    update trout.kept set noted = trout.digest_of(relation) where relation = given.relation;
  end loop;
  perform setval(sequence, coalesce(wanted, start), wanted is not null)
  from trout.kept_sequences, lateral (
    select case when sequences is null then value else (sequences ->> sequence::text)::bigint end as wanted
  ) as own
  where wanted is distinct from pg_sequence_last_value(sequence);
end
$$;

-- All visits of a role share its session, so one that signs out must not end it for the others.
create function trout.leave_as_is() returns trigger language plpgsql as 'begin return null; end';
create trigger outlasts_a_visit before delete on auth.sessions for each row execute function trout.leave_as_is();
