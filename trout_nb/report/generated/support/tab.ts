// One page of the app: it loads a path, waits until the page is ready, and reads it.
import { setTimeout as pause } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { deployment } from "./deployment";
import type { Control } from "./gets";
import type { TabState } from "./guard";
import { isSite } from "./policy";
import { POLICY } from "./policy-data";
import { match } from "./routes";
import { settings } from "./settings";
import { stringsIn } from "./shapes";
import { isCall, Traffic, type Credentials } from "./traffic";
import { says } from "./vocabulary";

export type Element = { role: string; name: string; handle: string; pieces: string[]; region: string; to: string; hint: string; disabled: boolean; covered: boolean; form: number | null };
export type Row = { group: number; region: string; listed: boolean; clickable: boolean; texts: string[] };
export type Outline = typeof NOTHING;

const NOTHING = {
  elements: [] as Element[],
  rows: [] as Row[],
  /** The runs of text outside the layout, those in it, and what the fields hold. */
  texts: [] as string[],
  frame_texts: [] as string[],
  entries: [] as string[],
  title: "",
  spinners: 0,
  styled: false,
  unfinished: false,
  timer: null as number | null,
};
const LIMIT = 30_000;
const LONGEST_SPLASH = 3000;
const RESTLESS = 6000;

export class Tab {
  readonly traffic: Traffic;
  /** The path that was asked for. */
  asked = "/";

  constructor(readonly page: Page, readonly credentials: Credentials, readonly state: TabState) {
    this.traffic = new Traffic(page, credentials);
    page.on("popup", (popup) => popup.close().catch(() => "it has closed itself"));
  }

  /** The URL that the app's paths are appended to. */
  get site(): string {
    const here = new URL(this.page.url());
    return isSite(here) ? here.origin + new URL(deployment.url).pathname.replace(/\/$/, "") : deployment.url;
  }

  /** Where the visit is now, or the origin of another site that it was sent to. */
  get path(): string {
    const url = this.page.url().startsWith("http") ? this.page.url() : String(this.traffic.document?.url ?? deployment.url);
    return this.pathOf(url) ?? new URL(url).origin;
  }

  get status(): number | undefined {
    return this.traffic.document?.status;
  }

  /** Every string that came in a reply. */
  get fetched(): Set<string> {
    return new Set(this.traffic.exchanges.flatMap((exchange) => stringsIn(exchange.body)));
  }

  /** The part of a URL that the app's router sees. */
  pathOf(url: string): string | undefined {
    const bare = (text: string) => text.split(/[?#]/)[0].replace(/\/+$/, "");
    if (settings.hashRoutes) return bare(url) === this.site ? bare(url.split("#")[1] ?? "") || "/" : undefined;
    return `${bare(url)}/`.startsWith(`${this.site}/`) ? bare(url).slice(this.site.length) || "/" : undefined;
  }

  async open(path: string): Promise<void> {
    // A change of the fragment alone would not load the page anew.
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    this.traffic.reset();
    this.state.loads.clear();
    this.state.permission = { wary: says(settings.screens.find(({ route }) => match(route, path))?.route ?? path, "acts") };
    this.asked = path;
    await this.page.goto(deployment.url + (settings.hashRoutes ? "/#" : "") + path, { waitUntil: "commit", timeout: LIMIT }).catch((error) => {
      // A redirect to a third party ends at the guard, and an empty error page is still an answer.
      if (!/BLOCKED_BY_CLIENT|HTTP_RESPONSE_CODE_FAILURE|interrupted by another/.test(error.message)) throw error;
    });
    await this.settle();
  }

  /** Calls one of the functions of page.js. Undefined if the page was leaving just then. */
  async call(name: string, ...given: unknown[]): Promise<any> {
    return this.page.evaluate(([name, given]) => (window as any).__trout?.[name](...given), [name, given] as const).catch((error) => {
      if (!/navigat|context was destroyed/.test(error.message)) throw error;
    });
  }

  async read(): Promise<Outline> {
    const text = await this.call("look");
    return text ? JSON.parse(text) : NOTHING;
  }

  /** A quiet network is not enough: a splash screen makes no request, and a polling page never stops. */
  async settle(): Promise<Outline> {
    const { traffic } = this;
    const started = Date.now();
    let [looks, loaded, since] = ["", traffic.document, started];
    while (Date.now() < started + LIMIT) {
      await pause(50);
      if (traffic.documents.length > POLICY.max_documents) throw new Error(`${this.asked} keeps reloading or redirecting.`);
      if (traffic.busy && Date.now() > traffic.movedAt + 1000) traffic.stopAwaiting((await this.call("sharedWorkers")) ?? []);
      if (traffic.busy) continue;
      const seen = await this.read();
      const now = JSON.stringify([this.path, seen.spinners, seen.elements.length, seen.texts]).replace(/[\d.,]+/g, "");
      if (now !== looks || traffic.document !== loaded || seen.unfinished || traffic.busy) [looks, loaded, since] = [now, traffic.document, Date.now()];
      const still = Date.now() - Math.max(since, traffic.movedAt);
      if (!traffic.busy && Date.now() - Math.max(started, traffic.movedAt) > RESTLESS) return seen;
      if (seen.timer !== null && seen.timer <= LONGEST_SPLASH) {
        // Hurrying a retry would be hard on a server in trouble.
        if (still < 100 || traffic.exchanges.some((one) => isCall(one) && (one.status ?? 0) >= 429)) continue;
        await this.call("hurry", LONGEST_SPLASH);
        since = Date.now();
      } else if (still >= (seen.spinners ? 3000 : seen.elements.length ? 200 : 1000)) return seen;
    }
    return this.read();
  }

  /** Clicks one of the outline's elements, or with "rowNodes" one of its rows. */
  async clickAt(index: number, among = "nodes"): Promise<void> {
    const point = await this.call("aim", among, index);
    if (point) await this.page.mouse.click(point[0], point[1]);
  }

  /** What localStorage and sessionStorage hold. If the page is leaving just then, the next one is asked. */
  async storage(): Promise<[string, string][][]> {
    return (await this.call("stored")) ?? (await this.settle().then(() => this.call("stored"))) ?? [[], []];
  }

  /** fill() and insertText() would put the text, which may be a password, into reports. */
  async typeAt(index: number, text: string): Promise<void> {
    const field = await this.page.evaluateHandle((index) => (window as any).__trout.nodes[index], index);
    await field.evaluate((node, text) => (node.focus(), node.select?.(), document.execCommand("insertText", false, text)), text);
  }

  /** From here on a dialog is the test's doing, and is no longer dismissed. With a `control`, a GET needs evidence that it only reads. */
  async beginStep(control?: Control): Promise<void> {
    this.state.permission = { password: this.state.permission.password, control };
    await this.page.evaluate(() => Object.assign((window as any).__trout, { stepped: true }).forgetTimers());
    this.traffic.since = this.traffic.exchanges.length;
  }
}
