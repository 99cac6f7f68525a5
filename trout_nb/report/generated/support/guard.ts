// The write guard: a Chromium in which every request is held until the policy has ruled on it.
// It works at the level of the browser, because page.route() misses redirects, workers and unload beacons.
import fs from "node:fs";
import path from "node:path";
import type { Browser, BrowserType } from "@playwright/test";
import { siteHeaders } from "./deployment";
import { openGate, type Gate } from "./gate";
import { carries, isSite, knownOrigins, rule, standInFor, type Sent } from "./policy";
import { settings } from "./settings";

/** How many pages each frame has asked for since a path was last opened, with every redirect and reload. */
export type Loads = Map<string, number>;
/** The password of the role that is signing in, and the URLs that it has gone to. */
export type SigningIn = { password: string; sentTo: Set<string> };
export type Guarded = { browser: Browser; loads: Loads; signingIn?: SigningIn; close(): Promise<void> };
type Command = [string, object];

export const MAX_LOADS = settings.maxLoads;
const ON_PATH = ["chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const FLAGS = [
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-features=Reporting,NetworkErrorLogging,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,Translate,MediaRouter,OptimizationHints",
  "--disable-quic",
  "--dns-prefetch-disable",
];
const REFUSE: Command = ["Fetch.failRequest", { errorReason: "BlockedByClient" }];
const STAY: Command = ["Fetch.failRequest", { errorReason: "Aborted" }];
const TYPES = { ".css": "text/css", ".html": "text/html", ".json": "application/json", ".svg": "image/svg+xml" };

const listed = (headers: Record<string, string>) => Object.entries(headers).map(([name, value]) => ({ name, value }));

function answer(sent: Sent, status: number, type: string, body: string): Command {
  const responseHeaders = listed({
    "content-type": type,
    "access-control-allow-origin": sent.headers.origin ?? "*",
    "access-control-allow-credentials": "true",
    "access-control-allow-headers": sent.headers["access-control-request-headers"] ?? "*",
    "access-control-allow-methods": sent.headers["access-control-request-method"] ?? "*",
  });
  return ["Fetch.fulfillRequest", { responseCode: status, responseHeaders, body: Buffer.from(body).toString("base64") }];
}

function onRequest({ request, resourceType, frameId }, gate: Gate, secrets: Record<string, string>, { loads, signingIn }: Guarded): Command {
  if (resourceType === "Document") {
    loads.set(frameId, (loads.get(frameId) ?? 0) + 1);
    if (loads.get(frameId)! > MAX_LOADS) return STAY;
  }
  const sent: Sent = {
    method: request.method.toUpperCase(),
    url: new URL(request.url),
    headers: Object.fromEntries(Object.entries<string>(request.headers).map(([name, value]) => [name.toLowerCase(), value])),
    body: Buffer.concat((request.postDataEntries ?? []).map(({ bytes }) => Buffer.from(bytes ?? "", "base64"))).toString(),
  };
  const { action, url } = rule(sent, signingIn?.password);
  if (action === "preflight") return answer(sent, 204, "text/plain", "");
  if (action === "stand_in") {
    const { status, content_type, body } = standInFor(sent);
    if (typeof body !== "string") return answer(sent, status, content_type ?? "application/json", JSON.stringify(body));
    return answer(sent, status, content_type ?? TYPES[path.extname(sent.url.pathname)] ?? "text/javascript", body);
  }
  if (action !== "send" && action !== "send_as_get") return REFUSE;
  if (signingIn && carries(sent, signingIn.password)) {
    // A page that retries would lock the account.
    const where = sent.url.origin + sent.url.pathname;
    if (signingIn.sentTo.has(where)) return REFUSE;
    signingIn.sentTo.add(where);
  }
  gate.admit(sent.url);
  // Headers are added hop by hop, so that a redirect cannot carry a secret to another origin.
  const added = isSite(sent.url) && sent.method !== "OPTIONS" ? { ...secrets } : {};
  if (url && sent.headers["content-profile"]) added["accept-profile"] = sent.headers["content-profile"];
  const headers = Object.keys(added).length ? { headers: listed({ ...sent.headers, ...added }) } : {};
  return ["Fetch.continueRequest", { ...headers, ...(url && { method: "GET", url, postData: "" }) }];
}

// A prefetch that this header asks for would pass the guard unseen.
function onDocument({ responseStatusCode, responseHeaders = [] }): Command {
  const kept = responseHeaders.filter(({ name }) => name.toLowerCase() !== "speculation-rules");
  if (kept.length === responseHeaders.length) return ["Fetch.continueRequest", {}];
  return ["Fetch.continueResponse", { responseCode: responseStatusCode, responseHeaders: kept }];
}

/** TROUT_BROWSER, else Playwright's own Chromium, else one on PATH. */
async function start(chromium: BrowserType, options: object): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const which = (name: string) => folders.map((folder) => path.resolve(folder, name)).find((file) => fs.existsSync(file));
  const chosen = process.env.TROUT_BROWSER?.trim().replace(/^"|"$/g, "");
  if (chosen) return chromium.launch({ ...options, executablePath: fs.existsSync(chosen) ? chosen : (which(chosen) ?? chosen) });
  return chromium.launch(options).catch((error) => {
    const executablePath = ON_PATH.map(which).find(Boolean);
    if (!executablePath || !error.message.includes("Executable doesn't exist")) throw error;
    return chromium.launch({ ...options, executablePath });
  });
}

export async function launchGuarded(chromium: BrowserType, headless = true): Promise<Guarded> {
  const secrets = siteHeaders();
  const gate = await openGate(knownOrigins);
  const browser = await start(chromium, { headless, proxy: undefined, args: [...FLAGS, ...gate.flags] });
  const guarded: Guarded = { browser, loads: new Map(), close: () => browser.close().finally(gate.close) };

  // The session is never detached: paused requests would leave.
  const session = await browser.newBrowserCDPSession();
  session.on("Fetch.requestPaused", (event) => {
    let [command, details] = REFUSE;
    try {
      const replied = "responseStatusCode" in event || "responseErrorReason" in event;
      [command, details] = replied ? onDocument(event) : onRequest(event, gate, secrets, guarded);
    } finally {
      session.send(command as never, { ...details, requestId: event.requestId } as never).catch(() => "the page has gone");
    }
  });
  await session.send("Fetch.enable", { patterns: [{ urlPattern: "*" }, { resourceType: "Document", requestStage: "Response" }] });
  return guarded;
}
