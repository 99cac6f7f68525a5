// Which deployment the tests visit, and the secrets that were given for it.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { fill, glob, match, parametersOf } from "./routes";
import { settings } from "./settings";

export const projectRoot = fileURLToPath(new URL("../../..", import.meta.url));

const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*))/gm;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function assignments(file: string): Record<string, string> {
  const text = fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, "utf8") : "";
  return Object.fromEntries(
    [...text.replace(/^\uFEFF/, "").matchAll(ASSIGNMENT)].map(([, name, double, single, bare]) => [
      name,
      double?.replace(/\\([\\"'nrt])/g, (_, letter) => ESCAPES[letter] ?? letter) ?? single ?? bare.replace(/\s+#.*/, "").trim(),
    ]),
  );
}

/** From the environment, else .trout/.env, else the project's .env. */
export function secret(name: string, purpose: string): string {
  const inFile = (file: string) => assignments(path.join(projectRoot, file))[name];
  const value = process.env[name] || inFile(".trout/.env") || inFile(".env");
  if (!value) throw new Error(`Set ${name} to ${purpose}, in the environment or in .trout/.env.`);
  return value;
}

export const isLoopback = (url: string) => /^(127\.[\d.]+|0\.0\.0\.0|\[::1\]|(.*\.)?localhost)$/.test(new URL(url).hostname);

/** A site's origin, and those that it commonly redirects to: https, with or without www. */
export function twinsOf(url: string): string[] {
  const { origin, host, port } = new URL(url);
  const bare = host.replace(/^www\./, "");
  return port || isLoopback(url) ? [origin] : [origin, `https://${bare}`, `https://www.${bare}`];
}

/** A `*` in a pattern never reaches across a dot. */
function isPreview(entry: { url: string; previews: string[] }, url: URL): boolean {
  const labels = url.host.split(".");
  return entry.previews.some((written) => {
    const pattern = written.trim().toLowerCase();
    const wanted = pattern.replace(/^\w+:\/\//, "").split("/")[0].split(".");
    const safe = url.protocol === "https:" || pattern.startsWith("http://") || entry.url.startsWith("http://");
    return safe && wanted.length === labels.length && wanted.every((label, at) => glob(label).test(labels[at]));
  });
}

function choose(choice: string) {
  const all = settings.deployments;
  const named = choice ? all.find((entry) => entry.name.toLowerCase() === choice.toLowerCase()) : all[0];
  if (named) return { ...named, guest: false };
  if (!/^https?:\/\//i.test(choice) || !URL.canParse(choice)) {
    throw new Error(`Set TROUT_URL to a URL that starts with https://, or to one of: ${all.map((entry) => entry.name)}.`);
  }
  const parsed = new URL(choice);
  const url = parsed.origin + parsed.pathname.replace(/\/+$/, "");
  const own = all.find((entry) => entry.url === url) ?? all.find((entry) => new URL(entry.url).origin === parsed.origin) ?? all.find((entry) => isPreview(entry, parsed));
  // A secret goes only where it was given for.
  return own ? { ...own, url, guest: false } : { url, apiUrl: all[0]?.apiUrl, supabaseUrl: null, headers: {}, reads: [], guest: true };
}

/** Where the routes begin. A URL copied from the address bar may end in one of them, which is no base path. */
function appRoot(url: string): string {
  const { origin, pathname } = new URL(url);
  const path = pathname.slice(pathname.startsWith(settings.basePath) ? settings.basePath.length : 0).replace(/\/$/, "");
  // A base path of the deployment's own would fit /:slug too.
  const isScreen = /^\/[^:*]/.test(settings.screens.find(({ route }) => match(route, path))?.route ?? "");
  return !path || isScreen ? origin + settings.basePath : url;
}

const chosen = choose(process.env.TROUT_URL?.trim() ?? "");
export const deployment = { ...chosen, url: appRoot(chosen.url) };

export const NO_ACCOUNTS = "TROUT_URL is neither a deployment of the project nor one of its previews, so it is given no accounts.";

export function siteHeaders(): Record<string, string> {
  const variables = Object.entries<string>(deployment.headers);
  return Object.fromEntries(variables.map(([name, variable]) => [name, secret(variable, `the header ${name}`).trim()]));
}

export function accountOf(role: string): { identifier: string; password: string } {
  const variable = settings.accounts[role] ?? `TROUT_ACCOUNT_${role.toUpperCase()}`;
  const [, identifier, password] = secret(variable, `${role}'s EMAIL:PASSWORD`).match(/^([^:]+):(.+)$/s) ?? [];
  if (!password) throw new Error(`${variable} needs a name and a password, with a colon between them.`);
  return { identifier: identifier.trim(), password };
}

/** A path of `route`, made of the sample facts. */
export function samplePath(route: string, problem = "No sample is given"): string {
  const values = parametersOf(route).map((name) => {
    const given: string | undefined = settings.samples[name.toLowerCase()];
    // A sample goes into a URL, so a stranger gets only one that is written out.
    if (!given || (deployment.guest && given.startsWith("env:"))) throw new Error(`${problem} to open ${route} with.`);
    return given.startsWith("env:") ? secret(given.slice(4), `a sample ${name}`) : given;
  });
  return fill(route, values);
}
