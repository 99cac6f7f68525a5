// What a step did, and what another role is kept from. A check gives what is wrong, or nothing.
import { rowsOf } from "./data-checks";
import { stayed } from "./health-checks";
import { PATTERNS, POLICY } from "./policy-data";
import type { Screen } from "./screen";
import { identities } from "./shapes";
import type { Outline } from "./tab";
import { fieldsOf, isNamed } from "./traffic";

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

const writesOf = ({ traffic }: Screen) => traffic.recent.filter(({ method, party }) => !POLICY.reading_methods.includes(method) && party !== "third");

export const effectChecks = {
  toHaveChanged: ({ before }: Screen, seen: Outline) => same(seen.texts, before?.texts) && "nothing changed",

  toShowSomethingNew: ({ before }: Screen, seen: Outline) => seen.texts.every((text) => before?.texts.includes(text)) && "nothing new shows",

  toHaveFiltered(screen: Screen, seen: Outline, { keepsRows = false } = {}) {
    const listed = (outline: Outline) => rowsOf(screen, outline).map((row) => row.texts.join(" ").toLowerCase());
    const [before, after, term] = [listed(screen.before!), listed(seen), screen.step.term.toLowerCase()];
    const having = before.filter((row) => row.includes(term)).length;
    if (same(before, after) && having < before.length && (having || before.length > 2)) return "the list stayed as it was";
    const { fetched } = screen;
    const matching = (text: string) => (screen.step.searched ? text.toLowerCase().includes(term) && !text.match(/["“«']\s*\S+\s*["”»']/) : fetched.has(text));
    const wasFetched = screen.before!.texts.some((text) => fetched.has(text));
    return keepsRows && having > 0 && wasFetched && !seen.texts.some(matching) && "the rows that match are not shown";
  },

  toHaveTriedToSend(screen: Screen, seen: Outline, request: string, { fields = [] as string[] } = {}) {
    const writes = writesOf(screen);
    const named = writes.filter((write) => isNamed(write, request));
    if (!named.length) return `it sent ${writes.map(({ method, url }) => `${method} ${url.pathname}`).join(", ") || "nothing"}`;
    const missing = fields.filter((field) => !named.flatMap(fieldsOf).includes(field));
    return missing.length > 0 && `the request has no ${missing.join(", ")}`;
  },

  /** For each stopped write to a table, a read of no rows asks the database whether its columns exist. */
  async toWriteExistingColumns(screen: Screen) {
    for (const write of writesOf(screen).filter(({ party, url }) => party === "supabase" && PATTERNS.table.test(url.pathname))) {
      const { body } = (await screen.get(`${write.url.origin}${write.url.pathname}?select=${fieldsOf(write)}&limit=0`)) as { body?: any };
      if (POLICY.supabase.missing_column_codes.includes(body?.code)) return `the database says: ${body.message}`;
    }
  },

  /** Sends the owner's own GET again, with this role's session. */
  async toGetNoRowsOf(screen: Screen, seen: Outline, owner: Screen, request: string, { filters = "" } = {}) {
    const theirs = owner.traffic.replies(request, filters).find((reply) => reply.method === "GET" && identities(reply).length);
    if (!theirs) return "the owner gets no rows either, so there is nothing to compare";
    const { apikey, "accept-profile": profile } = theirs.sent.headers;
    const mine = identities(await screen.get(String(theirs.url), {}, { ...(apikey && { apikey }), ...(profile && { "accept-profile": profile }) }));
    const shared = identities(theirs).filter((row) => mine.includes(row)).length;
    return shared > 0 && `it now gets ${shared} of them`;
  },

  async toHideDataOf(screen: Screen, seen: Outline, owner: Screen) {
    const { fetched } = owner;
    const texts = [...new Set((await owner.read()).texts)];
    const hidden = texts.filter((text) => !seen.texts.includes(text));
    // Where the server draws the screen, data cannot be told from the rest, so any difference is enough.
    const allowed = texts.some((text) => fetched.has(text)) ? texts.length / 10 : 0;
    return stayed(screen) && hidden.length <= allowed && !hidden.some((text) => fetched.has(text)) && "it shows the same as the owner's screen";
  },
};
