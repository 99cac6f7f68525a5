// Route patterns such as /orders/:id, and names as the baseline compares them.
import { PATTERNS } from "./policy-data";

export const escaped = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

export const glob = (pattern: string) => new RegExp(`^${escaped(pattern).replaceAll("\\*", ".*").replaceAll("\\?", ".")}$`, "s");

export const decoded = (text: string) => text.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());

const segments = (path: string) => path.split("/").filter(Boolean);

export const parametersOf = (route: string) => segments(route).flatMap((part) => (/^:.*[^?]$/.test(part) ? [part.slice(1)] : []));

/** The paths of `route`, as the source of a regular expression with a group for each parameter. */
export function sourceOf(route: string): string {
  const parts = segments(route).map((part) => {
    const bare = part.replace(/\?$/, "");
    if (bare === "*") return "(?:/[^?#]*)?";
    const one = bare.startsWith(":") ? "([^/?#]+)" : escaped(decoded(bare)).replaceAll("\\*", "[^/?#]*");
    return bare === part ? `/${one}` : `(?:/${one})?`;
  });
  return `${parts.join("")}/?`;
}

/** The values that `path` gives to the parameters of `route`, or undefined if it is another route's. */
export function match(route: string, path: string): string[] | undefined {
  const plain = segments(path).map((part) => `/${decoded(part).replace(/[/?#%]/g, encodeURIComponent)}`).join("");
  return plain.match(new RegExp(`^${sourceOf(route)}$`, "i"))?.slice(1).filter(Boolean).map(decoded);
}

export function fill(route: string, values: string[]): string {
  const rest = values.map((value) => encodeURIComponent(value).replaceAll("%40", "@"));
  const needed = segments(route).filter((part) => part !== "*" && !part.endsWith("?"));
  return `/${needed.map((part) => (part.startsWith(":") ? rest.shift() : part)).join("/")}`;
}

/** `path` with its ids taken out. */
export function generalise(path: string): string {
  let ids = 0;
  return `/${segments(path).map((part) => (PATTERNS.row_id.test(decoded(part)) ? `:id${++ids > 1 ? ids : ""}` : part)).join("/")}`;
}

export const namesRow = (route: string) => route.includes("/:");

/** A word follows an id, as in /users/:id/ban. In any language, that is how an act on a row is addressed. */
export const goesPastRow = (route: string) => namesRow(route) && !/^[:*]/.test(segments(route).at(-1)!);

/** Matches a text that has these words, whatever its case, digits and punctuation. */
export const words = (text: string) => new RegExp((text.match(/\p{L}+/gu) ?? []).join("\\P{L}+"), "iu");
