// What a spec drives: it finds controls and ids, and takes steps.
import { createHash } from "node:crypto";
import type { Locator } from "@playwright/test";
import { samplePath } from "./deployment";
import type { Control } from "./gets";
import { get, type Reply } from "./requests";
import { escaped, fill, match, parametersOf, sourceOf } from "./routes";
import { settings } from "./settings";
import { isOk, rowsIn } from "./shapes";
import { Tab, type Element, type Outline } from "./tab";
import { says } from "./vocabulary";

type Wanted = { name?: string; to?: string };

const SHOWS: Control = { name: "", kind: "shows" };

const kindOfClick = ({ role, hint, name, handle }: Element) => (role === "tab" || hint === "popup" || says(name || handle, "paging", "opens") ? "shows" : "other");

/** The selector engine behind getByRole. It runs in the page. */
export const troutEngine = () => ({
  queryAll(_: unknown, query: string) {
    const trout = (window as any).__trout;
    const found = trout?.locate(JSON.parse(decodeURIComponent(query)));
    return found ? [trout.nodes[found.index]] : [];
  },
  query(root: unknown, query: string) {
    return this.queryAll(root, query)[0];
  },
});

export class Screen extends Tab {
  /** The screen just before the last step, and the words that the step searched for or chose. */
  before?: Outline;
  step = { term: "", searched: false };

  /** The header, navigation and footer, as well as the screen's own content. */
  readonly layout = { getByRole: (role: string, wanted: Wanted) => this.locator(role, wanted, true) };

  /** As page.getByRole(), but a name's case, digits and punctuation do not count, and "…" stands for the rest. */
  getByRole(role: string, wanted: Wanted): Locator {
    return this.locator(role, wanted, !wanted.name);
  }

  /** A path of `route` that this screen offers now: in its links, or in a field of one of its replies. */
  async findPath(route: string, { from = "", field = "", prefer = [] as string[] } = {}): Promise<string> {
    const found = (from ? this.pathsInReply(route, from, field) : this.pathsInLinks(route, await this.read())).sort();
    // The rows that were recorded are known only by a short digest.
    const recorded = found.find((path) => prefer.includes(createHash("sha256").update(path).digest("hex").slice(0, 4)));
    return recorded ?? found[0] ?? samplePath(route, "The screen offers no row");
  }

  /** A GET with this role's cookies, and the headers that the app itself sends to that origin. */
  get(path: string, options = {}, otherwise: Record<string, string> = {}): Promise<Reply> {
    return get(path, options, async (url) => {
      const cookie = (await this.page.context().cookies(String(url))).map(({ name, value }) => `${name}=${value}`).join("; ");
      return { ...(cookie && { cookie }), ...(path.startsWith(`${url.origin}/`) && otherwise), ...this.credentials[url.origin] };
    });
  }

  click(role: string, name: string): Promise<void> {
    return this.take({ role, name }, kindOfClick, async (control) => (await this.clickAt(control.index), control.name));
  }

  /** Searches for the word of a row's title that the fewest rows share. */
  async search(name: string): Promise<void> {
    await this.take({ role: "textbox", name }, () => "shows", async (control, before) => {
      const term = this.searchTerm(before);
      await this.typeAt(control.index, term);
      if (!(await this.apply(control.index))) await this.page.keyboard.press("Enter");
      return term;
    });
    this.step.searched = true;
  }

  /** Picks another option of a list. */
  choose(name: string): Promise<void> {
    return this.take({ role: "combobox", name }, () => "picks", async (control) => {
      const native = await this.call("choose", control.index);
      if (typeof native === "string") await this.apply(control.index);
      const chosen = typeof native === "string" ? native : await this.pick(control.index);
      if (chosen === undefined) throw new Error("The list offers nothing to choose.");
      return chosen;
    });
  }

  /** Fills in the button's form with made-up values, and presses it. The guard stops what it sends. */
  submit(name: string): Promise<void> {
    const button = { role: "button", name, inForm: true };
    return this.take(button, () => "sends", async (control) => {
      await this.call("fill", control.form, "export");
      await this.settle();
      for (let picker; typeof (picker = await this.call("nextPicker")) === "number"; await this.settle()) {
        if (!(await this.pick(picker)) && (await this.call("showsList"))) await this.page.keyboard.press("Escape");
      }
      await this.clickAt(((await this.call("locate", { ...button, layout: true })) ?? control).index);
      return "";
    });
  }

  async openRow(): Promise<void> {
    const { fetched } = this;
    const before = await this.read();
    const rows = before.rows.filter((row) => row.clickable && row.region === "main");
    const row = rows.find(({ texts }) => texts.some((text) => fetched.has(text))) ?? rows[0];
    if (!row) throw new Error("No row can be clicked.");
    await this.beginStep(SHOWS);
    await this.clickAt(before.rows.indexOf(row), "rowNodes");
    this.before = before;
    await this.settle();
  }

  /** Presses the button that applies a field, such as "Search", if it has one. */
  private async apply(field: number): Promise<boolean> {
    const button = await this.call("applier", field);
    if (typeof button === "number") await this.clickAt(button);
    return typeof button === "number";
  }

  /** The name of the option that was picked. Undefined if the list has none. */
  private async pick(list: number): Promise<string | undefined> {
    const native = await this.call("choose", list);
    if (typeof native === "string") return native;
    // Opening a list only shows it, whatever choosing from it may do.
    const choosing = this.state.permission;
    this.state.permission = { control: SHOWS };
    await this.clickAt(list);
    let { elements } = await this.settle();
    const first = () => elements.find(({ role }) => role === "option");
    // A list that is still sliding in would lose the click.
    for (const deadline = Date.now() + 3000; first()?.covered && Date.now() < deadline; ) ({ elements } = await this.settle());
    this.state.permission = choosing;
    if (!first()) return undefined;
    const options = elements.filter(({ role, hint, disabled }) => role === "option" && hint !== "selected" && !disabled);
    const index = elements.indexOf(options.find(({ name }) => this.fetched.has(name)) ?? options[0]);
    if (index >= 0) await this.clickAt(index);
    return elements[index]?.name ?? "";
  }

  private async take(
    wanted: { role: string; name: string; inForm?: boolean },
    kindOf: (control: Element) => Control["kind"],
    act: (control: Element & { index: number }, before: Outline) => Promise<string>,
  ) {
    // A form may keep its button disabled until it is filled in.
    const problem = (control?: Element) => (!control ? "gone" : control.disabled ? !wanted.inForm && "disabled" : control.covered && "covered");
    const locate = () => this.call("locate", { ...wanted, layout: true });
    const deadline = Date.now() + 5000;
    while (problem(await locate()) && Date.now() < deadline) await this.settle();
    const before = await this.read();
    const control = await locate();
    if (problem(control)) throw new Error(`The ${wanted.role} "${wanted.name}" is ${problem(control)}.`);
    await this.beginStep({ name: control.name || control.handle, kind: kindOf(control) });
    this.step = { term: await act(control, before), searched: false };
    this.before = before;
    await this.settle();
  }

  private locator(role: string, { name, to }: Wanted, layout: boolean): Locator {
    const root = escaped(this.site) + (settings.hashRoutes ? "/?(?:\\?[^#]*)?(?:#|$)" : "");
    const href = to && (to.startsWith("/") ? `^${root}${sourceOf(to)}(?:[?#]|$)` : `^https?://${escaped(to)}(?:[/?#]|$)`);
    const query = encodeURIComponent(JSON.stringify({ role, name, href, layout })).replaceAll("'", "%27");
    return this.page.locator(`trout=${query}`).describe([role, name && `"${name}"`, to && `to ${to}`].filter(Boolean).join(" "));
  }

  private pathsInLinks(route: string, { elements }: Outline): string[] {
    const others = settings.routes.filter((other) => !other.includes("*") && parametersOf(other).length < parametersOf(route).length);
    const paths = elements.map((element) => this.pathOf(element.to) ?? "").filter((path) => match(route, path) && !path.includes("/undefined"));
    return paths.filter((path) => !others.some((other) => match(other, path)));
  }

  private pathsInReply(route: string, request: string, field: string): string[] {
    const outer = parametersOf(route).length - 1;
    const inherited = settings.routes.map((other) => match(other, this.path) ?? []).find((values) => values.length >= outer)?.slice(0, outer);
    const ids = this.traffic.replies(request, "*").filter(isOk).flatMap(({ body }) => rowsIn(body).map((row) => row[field]));
    return ids.filter((id) => inherited && id !== "" && ["string", "number"].includes(typeof id)).map((id) => fill(route, [...inherited!, String(id)]));
  }

  private searchTerm({ rows, elements }: Outline): string {
    const { fetched } = this;
    const least = <T>(items: T[], cost: (item: T) => number) => [...items].sort((a, b) => cost(a) - cost(b))[0];
    const shown = rows.filter((row) => row.region === "main" && row.texts.length);
    const ofData = shown.filter((row) => row.texts.some((text) => fetched.has(text)));
    const candidates = ofData.length ? ofData : shown;
    const list = least(candidates.map(({ group }) => candidates.filter((row) => row.group === group)), (group) => -group.length) ?? [];
    const isHeading = (text: string) => elements.some(({ role, name }) => role === "heading" && name === text);
    const sharing = (text: string) => list.filter((row) => row.texts.join(" ").toLowerCase().includes(text.toLowerCase())).length;
    const worded = (list[0]?.texts ?? []).filter((text) => /\p{L}{2}/u.test(text));
    const title = least(worded, (text) => (isHeading(text) ? 0 : 1e6) + sharing(text) * 2 + (fetched.has(text) ? 0 : 1)) ?? "trout";
    return least([...title.match(/\p{L}{2,}/gu)!], (word) => sharing(word) * 1000 - word.length);
  }
}
