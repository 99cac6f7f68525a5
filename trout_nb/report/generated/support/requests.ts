// A GET that a test itself sends. Each hop is put to the policy, and gets only its own origin's secrets.
import { deployment, siteHeaders } from "./deployment";
import { isSite, rule } from "./policy";
import { differences, identities, type Answer, type Shape } from "./shapes";

export type Reply = Answer & {
  /** It answered 401 or 403, or sent the caller somewhere else. */
  refused: boolean;
  differencesFrom(shape?: Shape): string[];
  /** How many of the owner's rows it has too. A count, so that no report quotes them. */
  rowsAlsoIn(owners: Answer): number;
};
type HeadersFor = (url: URL) => Promise<Record<string, string>>;

const MOST_HOPS = 10;

export async function get(path: string, { base = "site" } = {}, headersFor: HeadersFor = async () => ({})): Promise<Reply> {
  const first = new URL(path.startsWith("/") ? ((base === "api" && deployment.apiUrl) || deployment.url) + path : path);
  const bare = ({ pathname }: URL) => pathname.replace(/\/$/, "");
  let answer: Answer | undefined;
  let url = first;
  for (let hop = 0; hop < MOST_HOPS; hop++) {
    const headers = { accept: "application/json, */*;q=0.8", ...(await headersFor(url)), ...(isSite(url) ? siteHeaders() : {}) };
    if (rule({ method: "GET", url, headers, body: "", resource: "Document" }).action !== "send") break;
    const response = await fetch(url, { headers, redirect: "manual", signal: AbortSignal.timeout(30_000) }).catch((error) => {
      // The error for a malformed header would quote its value.
      throw new Error(`${url.origin} gave no answer (${error.cause?.code ?? error.name}).`);
    });
    answer = { status: response.status, type: response.headers.get("content-type") ?? "", body: await response.json().catch(() => undefined) };
    const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
    if (!location) break;
    url = new URL(location, url);
  }
  if (!answer) throw new Error(`The guard does not let a request for ${first.origin}${first.pathname} leave.`);
  const { status = 0 } = answer;
  const refused = status === 401 || status === 403 || (status < 400 && bare(url) !== bare(first));
  const rowsAlsoIn = (owners: Answer) => {
    const [theirs, mine] = [identities(owners), identities(answer)];
    if (!theirs.length) throw new Error("The owner gets no rows either, so there is nothing to compare.");
    return theirs.filter((row) => mine.includes(row)).length;
  };
  return { ...answer, refused, rowsAlsoIn, differencesFrom: (shape = {}) => differences([answer], shape) };
}
