// Lite takes any table with two foreign keys for a junction, and then finds an embed ambiguous. PostgREST does so only
// if both keys are part of the table's primary key.

const IS_JUNCTION = `
  select count(*) > 1 as it_is from pg_constraint key join pg_constraint link using (conrelid)
  where key.contype = 'p' and link.contype = 'f' and link.conkey <@ key.conkey
    and conrelid in (select oid from pg_class where relname = $1)`;

// The path with a hint for the one relationship that PostgREST would see. Null if it would see several too.
export async function withHint(path, reply, postgres) {
  const { code, details } = await reply.clone().json();
  if (code !== "PGRST201") return null;
  const real = [];
  for (const one of details) {
    const through = one.relationship.split(" ")[0];
    if (one.cardinality !== "many-to-many" || (await postgres.query(IS_JUNCTION, [through])).rows[0].it_is) {
      real.push([one.embedding.split(" with ")[1], through]);
    }
  }
  if (real.length !== 1) return null;
  const [[table, hint]] = real;
  const url = new URL(path, "http://sandbox.test");
  const unhinted = new RegExp(`(?<=^|[,(:.])${RegExp.escape(table)}(?=(!inner|!left)?\\()`);
  const selection = url.searchParams.get("select") ?? "";
  if (!unhinted.test(selection)) return null;
  url.searchParams.set("select", selection.replace(unhinted, () => `${table}!${hint}`));
  return url.pathname + url.search;
}
