-- The app's tables and views, and those of Storage. A column of a domain is given as of its base type, with the domain's checks.
with names as (
  select pg_constraint.oid,
    (select jsonb_agg(attname order by array_position(conkey, attnum)) from pg_attribute
      where attrelid = conrelid and attnum = any (conkey)) as own,
    (select jsonb_agg(attname order by array_position(confkey, attnum)) from pg_attribute
      where attrelid = confrelid and attnum = any (confkey)) as theirs
  from pg_constraint where conrelid <> 0
)
select trout.name_of(class.oid) as name,
  format('%I.%I', nspname, relname) as sql,
  relrowsecurity as rls,
  relkind in ('v', 'm') as is_view,
  (
    select coalesce(jsonb_agg(jsonb_build_object(
      'name', attname,
      'type', element.typname,
      'category', element.typcategory,
      'is_array', base.typcategory = 'A',
      'size', greatest(atttypmod, declared.typtypmod),
      'required', attnotnull or declared.typnotnull,
      'default', case when attidentity <> '' then 'identity()' else pg_get_expr(adbin, adrelid) end,
      'computed', attgenerated <> '',
      'labels', array(select enumlabel from pg_enum where enumtypid = element.oid order by enumsortorder)
    ) order by attnum), '[]')
    from pg_attribute
    join pg_type declared on declared.oid = atttypid
    join pg_type base on base.oid = coalesce(nullif(declared.typbasetype, 0), declared.oid)
    join pg_type element on element.oid = case when base.typcategory = 'A' then base.typelem else base.oid end
    left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
    where attrelid = class.oid and attnum > 0 and not attisdropped
  ) as columns,
  coalesce((select own from pg_constraint join names using (oid) where conrelid = class.oid and contype = 'p'), '[]') as key,
  (
    select coalesce(jsonb_agg((
      select jsonb_agg(attname order by attnum) from pg_attribute where attrelid = indrelid and attnum = any (indkey)
    ) order by indexrelid), '[]')
    from pg_index where indrelid = class.oid and indisunique and indpred is null and indexprs is null
  ) as unique,
  (
    select coalesce(jsonb_agg(
      jsonb_build_object('columns', own, 'parent', trout.name_of(confrelid), 'references', theirs) order by conkey, conname
    ), '[]')
    from pg_constraint join names using (oid) where conrelid = class.oid and contype = 'f' and conparentid = 0
  ) as links,
  (
    select coalesce(jsonb_agg(jsonb_build_object('columns', columns, 'condition', condition) order by conname), '[]') from (
      select conname, coalesce(own, '[]') as columns, pg_get_expr(conbin, conrelid) as condition
      from pg_constraint join names using (oid) where conrelid = class.oid and contype = 'c'
      union all
      select conname, jsonb_build_array(attname), replace(pg_get_expr(conbin, 0), 'VALUE', quote_ident(attname))
      from pg_attribute join pg_constraint on contypid = atttypid where attrelid = class.oid and contype = 'c' and not attisdropped
    ) as both_kinds
  ) as checks,
  (
    select coalesce(jsonb_agg(jsonb_build_object(
      'command', polcmd, 'condition', concat_ws(' AND ', pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
    ) order by polname), '[]')
    from pg_policy where polrelid = class.oid
  ) as policies,
  (
    select coalesce(jsonb_object_agg(proname, prosrc), '{}')
    from pg_trigger join pg_proc on pg_proc.oid = tgfoid where tgrelid = class.oid and not tgisinternal
  ) as triggers
from pg_class class join pg_namespace on pg_namespace.oid = relnamespace
where relkind in ('r', 'p', 'v', 'm') and not relispartition
  and (trout.is_the_apps(relnamespace) or trout.name_of(class.oid) in ('auth.users', 'storage.buckets', 'storage.objects'))
order by 1
