-- Each column of the app's tables and views, with its type.
select jsonb_agg(jsonb_build_array(trout.name_of(attrelid), attname, format_type(atttypid, atttypmod)))
from pg_attribute join pg_class on pg_class.oid = attrelid
where attnum > 0 and not attisdropped and relkind in ('r', 'p', 'v', 'm') and trout.is_the_apps(relnamespace)
