-- Adds groups of rows. Each group has the names of the columns that its rows set.
select count(trout.add_rows("table"::regclass, rows, names))
from jsonb_to_recordset($1) as groups ("table" text, rows jsonb, names text[])
