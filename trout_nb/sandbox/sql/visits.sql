-- Lets visits take turns at one database. Each keeps the rows of the tables that it has written to.

create function trout.sequences() returns text language sql as $$
  select jsonb_object_agg(sequence::text, pg_sequence_last_value(sequence))::text from trout.kept_sequences
$$;

-- The tables that have been written to since they were last loaded or asked for.
create function trout.written() returns table (sql text, name text, is_the_apps boolean, key text[], seed text, rows text)
language sql as $$
  with now as materialized (select relation, trout.digest_of(relation) as digest from trout.kept)
  update trout.kept set noted = now.digest from now join pg_class on pg_class.oid = now.relation
  where kept.relation = now.relation and now.digest <> coalesce(kept.noted, kept.digest)
  returning kept.relation::text, trout.name_of(kept.relation), trout.is_the_apps(relnamespace),
    array(
      select attname::text from pg_index join pg_attribute on attrelid = indrelid and attnum = any (indkey)
      where indrelid = kept.relation and indisprimary order by attnum
    ),
    kept.rows::text, trout.rows_of(kept.relation)::text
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

-- Gives each of the emptied `tables` these rows, and the sequences these values. For a null, they are the seed's.
-- The planner is told what it was before the vacuum, as another plan could give rows in another order.
create function trout.load(tables jsonb, sequences jsonb) returns void
language plpgsql set session_replication_role = replica as $$
declare
  given record;
begin
  for given in
    select relation, pages, tuples, coalesce(value::jsonb, rows) as rows
    from jsonb_each_text(tables) join trout.kept on relation = key::regclass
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
