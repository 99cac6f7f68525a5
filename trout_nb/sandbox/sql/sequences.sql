-- Moves each column's sequence past the ids that the seed has used.
do $$
declare
  owned record;
begin
  for owned in
    select objid::regclass as sequence, refobjid::regclass as relation, attname
    from pg_depend
    join pg_sequence on seqrelid = objid and classid = 'pg_class'::regclass
    join pg_attribute on (attrelid, attnum) = (refobjid, refobjsubid)
    where atttypid in ('smallint'::regtype, 'integer'::regtype, 'bigint'::regtype)
  loop
    execute format(
      'select setval($1, max(%1$I)) from %2$s having max(%1$I) > coalesce(pg_sequence_last_value($1), 0)',
      owned.attname, owned.relation
    ) using owned.sequence;
  end loop;
end
$$;
