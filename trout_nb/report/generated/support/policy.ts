// Decides what may leave the machine: reads of the app's own hosts, and signing in.
import { deployment, twinsOf } from "./deployment";
import { decoded, glob, match } from "./routes";
import { settings } from "./settings";
import { says, saysAny } from "./vocabulary";

export type Sent = { method: string; url: URL; headers: Record<string, string>; body: string };
export type Party = "site" | "api" | "supabase" | "provider" | "third";
export type Ruling = { action: "send" | "send_as_get" | "stand_in" | "preflight" | "write" | "sign_out" | "third_party"; url?: string };

const ASSET = /\.([cm]?[jt]sx?|css|svg|png|jpe?g|webp|gif|avif|ico|woff2?)$/i;
// Visitor analytics that Vercel, Lovable and Cloudflare serve from the app's own origin.
const HOSTS_OWN = /^\/(_vercel\/(speed-)?insights\/|~flock\.js|~api\/analytics|cdn-cgi\/(rum|challenge-platform))/;
// What a sign-in's own path may say, though the words act elsewhere.
const BEGINS_SESSION = /(sessions?|tokens?|jwt)[/_-]?create|create[/_-]?(session|token)|callback/gi;
const GRAPHQL_TEXT = /"""[^]*?"""|"(?:\\.|[^"\\])*"|#[^\n\r]*/g;
const RPC = /\/rest\/v1\/rpc\/[^/]+$/;
const NOT_ARGUMENTS = ["select", "order", "limit", "offset", "and", "or", "not", "columns", "on_conflict"];
const CLERK = /^GET \/npm\/@clerk\/(clerk-js|ui)@|^GET \/v1\/client\/handshake\?|^\w+ \/v1\/.*[?&]_clerk_js_version=/;
// Supabase, NextAuth and Clerk.
const PURPOSES = {
  sign_out: /^(\w+ \S*\/(auth\/v1\/logout|api\/auth\/signout)|POST \/v1\/client\/sessions\/[^/]+\/(end|remove)|DELETE \/v1\/client(\/sessions)?)\?/,
  refresh: /^POST \S*\/auth\/v1\/token\?grant_type=refresh_token/,
  sign_in: /^POST (\S*\/auth\/v1\/token\?grant_type=password|\S*\/api\/auth\/callback\/credentials\?|\/v1\/client\/sign_ins(\/[^/]+\/attempt_first_factor)?\?)/,
  read: /^PATCH \/v1\/environment\?/,
  upkeep: /^(GET \S*\/(auth\/v1\/(user|settings|\.well-known\/\S+)|api\/auth\/(session|csrf|providers))|POST \/v1\/(dev_browser|client\/sessions\/[^/]+\/(touch|tokens(\/[^/]+)?)))\?|^GET \/v1\/(client|environment)\?.*_clerk_/,
};

const parties = new Map<string, Party>();
if (deployment.supabaseUrl) parties.set(new URL(deployment.supabaseUrl).origin, "supabase");
if (deployment.apiUrl) parties.set(new URL(deployment.apiUrl).origin, "api");
for (const origin of twinsOf(deployment.url)) parties.set(origin, "site");
export const knownOrigins = [...parties.keys()];

const pathOf = (sent: Sent) => decoded(sent.url.pathname);
const meantMethod = (sent: Sent) => (sent.url.searchParams.get("_method") ?? sent.method).toUpperCase();
const lineOf = (sent: Sent) => `${meantMethod(sent)} ${pathOf(sent)}?${decoded(sent.url.search.slice(1))}`;

export const isSite = (url: URL) => parties.get(url.origin) === "site";

export function purposeOf(sent: Sent): string | undefined {
  // An app may serve Clerk's API from a path of its own.
  const line = lineOf(sent).replace(/^(\w+ )\/[^\s?]*clerk[\w-]*(?=\/v1\/)/, "$1");
  return Object.entries(PURPOSES).find(([, pattern]) => pattern.test(line))?.[0];
}

/** The app's Supabase and its sign-in provider are learned from their requests. */
export function partyOf(sent: Sent): Party {
  if (HOSTS_OWN.test(pathOf(sent))) return "third";
  const keyed = "apikey" in sent.headers || sent.headers["access-control-request-headers"]?.includes("apikey");
  const supabase = keyed && /\/(rest|auth|functions|storage)\/v1\//.test(pathOf(sent));
  if (!parties.has(sent.url.origin) && (supabase || CLERK.test(lineOf(sent)))) parties.set(sent.url.origin, supabase ? "supabase" : "provider");
  return supabase ? "supabase" : (parties.get(sent.url.origin) ?? "third");
}

/** The body as data, whether it is JSON or a form. */
export function contentOf({ headers, body }: Sent): unknown {
  const type = headers["content-type"] ?? "";
  if (type.includes("x-www-form-urlencoded")) return Object.fromEntries(new URLSearchParams(body));
  if (type.includes("multipart/form-data")) {
    const parts = body.matchAll(/form-data; name="([^"]*)"(?:[^\r]+\r\n|\r\n)+?\r\n(.*?)\r\n--/gs);
    return Object.fromEntries([...parts].map(([, name, value]) => [name, value]));
  }
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export function carries(sent: Sent, password: string): boolean {
  const leaves = (value: unknown): unknown[] => (value && typeof value === "object" ? Object.values(value).flatMap(leaves) : [value]);
  const basic = Buffer.from(sent.headers.authorization?.match(/^basic (.*)/i)?.[1] ?? "", "base64").toString();
  // React doubles a leading $ in the arguments of a server action.
  const spellings: unknown[] = [password, password.trim(), `$${password}`];
  return basic.endsWith(`:${password}`) || leaves(contentOf(sent)).some((value) => spellings.includes(value));
}

function onlyReads(sent: Sent): boolean {
  const override = sent.url.searchParams.get("_method") || sent.headers["x-http-method-override"] || "GET";
  return sent.method === "OPTIONS" || [sent.method, override].every((method) => /^(GET|HEAD|OPTIONS)$/i.test(method));
}

function signsOut(sent: Sent): boolean {
  if (purposeOf(sent) === "sign_out") return true;
  // A bundler's log-out.js is an icon.
  if (onlyReads(sent) && ASSET.test(pathOf(sent))) return false;
  // A longer value is a search, a filter or the path to come back to.
  const asked = [...sent.url.searchParams].flat().filter((word) => /^[\p{L}_-]+( \p{L}+)?$/u.test(word));
  return [pathOf(sent), ...asked].some((text) => says(text, "sign_out"));
}

/** The scan saw the server code of this path write when it answers a GET. */
function acts(sent: Sent, party: Party): boolean {
  // Next.js and React Router fetch a screen's data from a path of its own, and run the same code for it.
  const path = sent.url.pathname.replace(/\/_next\/data\/[^/]+(.*?)(?:\/index)?\.json$/, "$1").replace(/(\/_root)?\.data$/, "");
  const roots = [deployment.url, deployment.apiUrl].filter(Boolean).map((url) => new URL(url).pathname.replace(/\/$/, ""));
  const paths = ["", settings.basePath, ...roots].filter((root) => `${path}/`.startsWith(`${root}/`)).map((root) => path.slice(root.length).replace(/\/+/g, "/"));
  const isFile = ASSET.test(path) || path.includes("/_next/");
  return settings.acting.some(({ base, route, screen, except }) => {
    const served = base === party || (base === "api" && party === "site" && (!deployment.apiUrl || isSite(new URL(deployment.apiUrl))));
    return served && !(screen && isFile) && paths.some((one) => match(route, one)) && !paths.some((one) => except.some((other) => match(other, one)));
  });
}

const isMutation = ({ url }: Sent) => url.searchParams.getAll("query").some((query) => /(^|\})[\s,]*mutation\b[^{]*\{/.test(query.replace(GRAPHQL_TEXT, " ")));

/** A provider's sign-in, or a POST that carries the password and is not there to store it. */
function signsIn(sent: Sent, party: Party, password: string): boolean {
  if (purposeOf(sent)) return purposeOf(sent) === "sign_in";
  const stores = party === "provider" || (party === "supabase" && !RPC.test(pathOf(sent)) && !pathOf(sent).includes("/functions/v1/"));
  const posts = sent.method === "POST" && !sent.url.searchParams.has("_method");
  const doesMore = saysAny(pathOf(sent).replace(BEGINS_SESSION, ""), "sign_up", "password_change", "acts");
  return posts && !stores && !doesMore && carries(sent, password);
}

function isListedRead(sent: Sent): boolean {
  return deployment.reads.some((entry: string) => {
    const [pattern, method = "POST"] = entry.trim().split(/\s+/).reverse();
    const paths = pattern.includes("/") ? [pattern] : [`*/rest/v1/rpc/${pattern}`, `*/functions/v1/${pattern}`];
    return meantMethod(sent) === method.toUpperCase() && paths.some((path) => glob(path).test(pathOf(sent)));
  });
}

/** The URL that calls the same function in a read-only transaction, if its arguments can be spelled there. */
export function rpcAsGet(sent: Sent): string | undefined {
  if (sent.method !== "POST" || !RPC.test(pathOf(sent))) return undefined;
  const given = sent.body ? contentOf(sent) : {};
  if (!given || typeof given !== "object" || Array.isArray(given)) return undefined;
  const flat = Object.entries(given).every(
    ([name, value]) => typeof value !== "object" && /^\w+$/.test(name) && !NOT_ARGUMENTS.includes(name) && !sent.url.searchParams.has(name),
  );
  const query = flat ? String(new URLSearchParams(given as Record<string, string>)).replaceAll("+", "%20") : "";
  const url = query ? `${sent.url}${sent.url.search ? "&" : "?"}${query}` : String(sent.url);
  return flat && url.length <= 8000 ? url : undefined;
}

const entriesFor = ({ url }: Sent) => settings.thirdParties.filter(({ host }) => glob(host).test(host.includes(":") ? url.host : url.hostname));

export const standInFor = (sent: Sent) => entriesFor(sent).find((entry) => entry.stand_in && glob(entry.stand_in.path).test(pathOf(sent)))?.stand_in;

/** `password` is given only while a role signs in. */
export function rule(sent: Sent, password?: string): Ruling {
  const party = partyOf(sent);
  const coming = sent.method === "OPTIONS" && sent.headers["access-control-request-method"];
  if (coming) {
    // A careless function runs for any method, so the preflight of a request that will be stopped stays here.
    const { action } = rule({ method: coming.toUpperCase(), url: sent.url, headers: party === "supabase" ? { apikey: "" } : {}, body: "" });
    if (!action.startsWith("send")) return { action: "preflight" };
  }
  if (signsOut(sent)) return { action: "sign_out" };
  // Hosts log a password that is in a URL, and Supabase Auth sends an email on that GET.
  const shown = password && sent.method === "GET" && [...sent.url.searchParams.values()].includes(password);
  if (shown || isMutation(sent) || pathOf(sent).endsWith("/auth/v1/reauthenticate")) return { action: "write" };
  if (party === "third") {
    if (standInFor(sent)) return { action: "stand_in" };
    return { action: onlyReads(sent) && entriesFor(sent).some((entry) => entry.allow) ? "send" : "third_party" };
  }
  const purpose = purposeOf(sent);
  if (onlyReads(sent) && sent.method !== "OPTIONS" && !purpose && acts(sent, party) && !isListedRead(sent)) return { action: "write" };
  if (onlyReads(sent) || purpose === "refresh" || purpose === "upkeep") return { action: "send" };
  if (purpose === "read") return { action: "send_as_get", url: String(sent.url).replace(/_method=\w+&?/, "") };
  if ((password && signsIn(sent, party, password)) || (party !== "provider" && isListedRead(sent))) return { action: "send" };
  const url = party === "supabase" && !(password && carries(sent, password)) ? rpcAsGet(sent) : undefined;
  return url ? { action: "send_as_get", url } : { action: "write" };
}
