-- Tries rows against checks, and statements as a role.

-- Takes a token's claims, for the rest of the transaction. The database role stays as it is.
create function trout.claim(claims jsonb) returns void language sql as $$
  select set_config('request.jwt.claims', claims::text, true),
    set_config('request.jwt.claim.sub', coalesce(claims ->> 'sub', ''), true),
    set_config('request.jwt.claim.role', coalesce(claims ->> 'role', ''), true)
$$;

-- Runs a statement that takes a row as $1 and gives one value, with someone's claims and with or without triggers.
create function trout.write(statement text, given jsonb, claims jsonb, triggers boolean) returns jsonb
language plpgsql as $$
declare
  result jsonb;
begin
  perform trout.claim(claims);
  if not triggers then
    set local session_replication_role = replica;
  end if;
  execute statement into result using given;
  return result;
end
$$;

-- The places, from 0, of the first `most` rows that fit the table's types and meet the condition.
create function trout.passing(relation regclass, condition text, rows jsonb, most integer) returns integer[]
language plpgsql as $$
declare
  found integer[] := '{}';
  passes boolean;
begin
  for place in 0 .. jsonb_array_length(rows) - 1 loop
    begin
      execute format('select %s from jsonb_populate_record(null::%s, $1)', condition, relation)
        into passes using rows -> place;
      found := case when passes then found || place else found end;
    exception when others then
      null;
    end;
    exit when cardinality(found) >= most;
  end loop;
  return found;
end
$$;

-- Runs `statement` as the claims' role, and undoes it. `first` and `last` run around it as the owner. All three take
-- `given` as $1. The result is that of `last` if there is one.
create function trout.attempt(claims jsonb, attempt jsonb) returns jsonb language plpgsql as $$
declare
  result jsonb;
  given jsonb := attempt -> 'given';
begin
  if attempt ? 'first' or attempt ? 'without_triggers' then
    set local session_replication_role = replica;
  end if;
  if attempt ? 'first' then
    execute attempt ->> 'first' using given;
    set local session_replication_role = origin;
  end if;
  perform trout.claim(claims);
  perform set_config('role', claims ->> 'role', true);
  if attempt ? 'last' then
    execute attempt ->> 'statement' using given;
    reset role;
    execute attempt ->> 'last' into result using given;
  else
    execute attempt ->> 'statement' into result using given;
  end if;
  raise sqlstate 'TROUT';
exception
  when sqlstate 'TROUT' then
    return jsonb_build_object('result', result);
  when others or assert_failure then
    return jsonb_build_object('code', sqlstate, 'message', sqlerrm);
end
$$;
