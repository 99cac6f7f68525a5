-- The app's functions that the API can call. `arguments` are names and types, and the last `optional` have defaults.
select concat_ws('.', nullif(nspname, 'public'), proname) as name, format('%I.%I', nspname, proname) as sql,
  prosrc as body, prosecdef as is_definer,
  pronargdefaults as optional,
  (
    select coalesce(jsonb_agg(jsonb_build_array(coalesce(name, ''), format_type(type, null)) order by place), '[]')
    from unnest(proargnames, coalesce(proallargtypes, proargtypes::oid[]), proargmodes)
      with ordinality as listed (name, type, mode, place)
    where coalesce(mode, 'i') in ('i', 'b', 'v')
  ) as arguments,
  array(select role from unnest('{anon,authenticated}'::text[]) role where has_function_privilege(role, pg_proc.oid, 'execute'))
    as callers
from pg_proc join pg_namespace on pg_namespace.oid = pronamespace
where trout.is_the_apps(pronamespace) and prokind = 'f' and prorettype not in ('trigger'::regtype, 'event_trigger'::regtype)
  and prolang not in (select oid from pg_language where lanname in ('c', 'internal'))
order by 1, pg_proc.oid
