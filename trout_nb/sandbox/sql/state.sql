-- Keeps the rows and sequences of every table, and puts back those that have changed since.

create table trout.kept (
  relation regclass primary key, rows jsonb not null, digest text not null, pages integer, tuples real, noted text
);
create table trout.kept_sequences (sequence regclass primary key, value bigint, start bigint not null);

create function trout.rows_of(relation regclass) returns jsonb language plpgsql as $$
declare
  rows jsonb;
begin
  execute format('select jsonb_agg(to_jsonb(whole_row.*) order by whole_row.ctid) from %s whole_row', relation) into rows;
  return coalesce(rows, '[]');
end
$$;

-- Any write gives a row a new place or a new transaction, and this is far quicker to read than the rows.
create function trout.digest_of(relation regclass) returns text language plpgsql as $$
declare
  digest text;
begin
  execute format('select md5(string_agg(ctid::text || xmin::text, '''')) from %s', relation) into digest;
  return coalesce(digest, '');
end
$$;

-- Gives how many rows went in. `names` are the columns to set, and null means all.
create function trout.add_rows(relation regclass, rows jsonb, names text[] default null) returns bigint
language plpgsql as $$
declare
  columns text := (
    select string_agg(quote_ident(attname), ', ') from pg_attribute
    where attrelid = relation and attnum > 0 and not attisdropped and attgenerated = ''
      and (names is null or attname = any (names))
  );
  added bigint;
begin
  execute format(
    'insert into %1$s %2$s overriding system value select %3$s from jsonb_populate_recordset(null::%1$s, $1)',
    relation, '(' || columns || ')', columns
  ) using rows;
  get diagnostics added = row_count;
  return added;
end
$$;

create function trout.keep() returns void language sql as $$
  delete from trout.kept;
  insert into trout.kept
  select oid, trout.rows_of(oid), trout.digest_of(oid), relpages, reltuples from pg_class
  where relkind = 'r' and relpersistence <> 't'
    and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema', 'trout')
    -- Whoever has signed in stays so.
    and oid not in ('auth.sessions'::regclass, 'auth.refresh_tokens'::regclass);
  delete from trout.kept_sequences;
  insert into trout.kept_sequences select seqrelid, pg_sequence_last_value(seqrelid), seqstart from pg_sequence;
$$;

create function trout.reset() returns void language plpgsql set session_replication_role = replica as $$
declare
  changed trout.kept;
begin
  for changed in select * from trout.kept where digest <> trout.digest_of(relation) loop
    execute format('delete from only %s', changed.relation);
    perform trout.add_rows(changed.relation, changed.rows);
    update trout.kept set digest = trout.digest_of(relation) where relation = changed.relation;
  end loop;
  perform setval(sequence, coalesce(value, start), value is not null) from trout.kept_sequences
  where value is distinct from pg_sequence_last_value(sequence);
end
$$;
