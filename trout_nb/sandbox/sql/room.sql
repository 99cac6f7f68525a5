-- Starts made-up ids at 1001. That leaves the low ones to the rows that later migrations add.
select count(setval(seqrelid, 1000))
from pg_sequence join pg_class on pg_class.oid = seqrelid
where trout.is_the_apps(relnamespace) and seqincrement > 0 and seqmax > 100000
  and coalesce(pg_sequence_last_value(seqrelid), seqstart) < 1000
