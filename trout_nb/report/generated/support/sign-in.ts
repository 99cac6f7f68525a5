// Signs a role in through the app's own form. The form is known by its structure, and its words can rule it out.
import { accountOf } from "./deployment";
import { purposeOf } from "./policy";
import { carries } from "./sent";
import { settings } from "./settings";
import { isOk } from "./shapes";
import type { Element, Outline, Tab } from "./tab";
import { says } from "./vocabulary";

type Form = { identifier: number; password: number; submit: number };

const NO_SESSION = /csrf|xsrf|callback|locale|consent|^_g/i;
const MOST_OPENERS = 6;
const SLOWEST_SCREEN = 30_000;
const SLOWEST_SESSION = 5000;

const namesSignIn = (text: string) => says(text, "sign_in");
const doesMore = (text: string) => says(text, "acts", "sign_up", "password_change");

/** A form that deletes the account asks for the same two fields, so its button and its heading have to be read. */
function isSignIn(button: string, heading: string, path: string): boolean {
  if (namesSignIn(button)) return !says(button, "acts");
  // "Send" or "Confirm" alone leaves it to the heading.
  const bare = says(button, "sends") && !/\s/.test(button.trim());
  if (doesMore(button) && !bare) return false;
  if (says(heading, "acts")) return false;
  return namesSignIn(heading) || (!doesMore(heading) && (namesSignIn(path) || !doesMore(`${button} ${path}`)));
}

/** A form with one name and one password, or else one that asks for the name first. A sign-up asks for more. */
function formIn({ elements, texts, frame_texts }: Outline, path: string, needs: "identifier" | "password"): Form | undefined {
  const forms = [...new Set(elements.map((element) => element.form))].flatMap((form) => {
    const members = elements.filter((element) => element.form === form);
    const fields = members.filter(({ role, disabled, covered }) => role === "textbox" && !disabled && !covered);
    const passwords = fields.filter(({ hint }) => hint === "password");
    const names = fields.filter(({ hint }) => ["email", "text", "tel", "number"].includes(hint));
    const worded = ({ pieces }: Element) => pieces.every((piece) => texts.includes(piece) || frame_texts.includes(piece));
    const rank = (button: Element) => (button.hint === "submit" ? 0 : 4) + (namesSignIn(button.name) ? 0 : 2) + (worded(button) ? 0 : 1);
    const later = members.slice(members.indexOf(fields.at(-1)!));
    const [submit] = later.filter(({ role, name }) => role === "button" && name).sort((a, b) => rank(a) - rank(b));
    const plain = passwords.length <= 1 && names.length <= 1 && fields.length === passwords.length + names.length;
    if (!plain || (form === null && !passwords.length)) return [];
    const heading = elements.slice(0, elements.indexOf(fields[0])).findLast(({ role, region }) => role === "heading" && region !== "frame");
    if (!isSignIn(submit?.name ?? "", heading?.name ?? "", path)) return [];
    return [{ identifier: elements.indexOf(names[0]), password: elements.indexOf(passwords[0]), submit: elements.indexOf(submit) }];
  });
  const fitting = forms.filter((form) => form[needs] >= 0);
  return fitting.find((form) => form.password >= 0) ?? fitting[0];
}

/** Controls that may bring the form out: a tab, a toggle, a button that opens a dialog. */
function openersIn({ elements }: Outline, tab: Tab): (Element & { index: number })[] {
  const there = namesSignIn(tab.path) || elements.some(({ hint }) => hint.includes("password"));
  const rank = ({ name, role }: Element) => (namesSignIn(name) ? 0 : 2) + (role === "tab" ? 0 : 1);
  return elements
    .filter(({ role, hint, disabled, covered }) => ["tab", "button", "link"].includes(role) && !["selected", "submit"].includes(hint) && !disabled && !covered)
    .filter(({ name, role, region }) => namesSignIn(name) || (there && role !== "link" && region !== "frame"))
    .filter(({ name }) => !says(name, "acts") && (namesSignIn(name) || !doesMore(name)))
    .filter(({ to }) => !to || (tab.pathOf(to) ?? tab.path) !== tab.path)
    .sort((a, b) => rank(a) - rank(b))
    .map((opener) => ({ ...opener, index: elements.indexOf(opener) }));
}

/** Everything in the browser that could be a session. */
async function stored(tab: Tab): Promise<string[]> {
  const items = (await tab.storage()).flat();
  const cookies = (await tab.page.context().cookies()).map(({ name, value }) => [name, value]);
  return [...cookies, ...items].filter(([name, value]) => value && !NO_SESSION.test(name)).map(String);
}

/** The password is sent at most once. */
export async function signIn(tab: Tab, role: string): Promise<void> {
  const account = accountOf(role);
  const cannot = (why: string) => new Error(`Could not sign in as ${role}: ${why}.`);

  async function submit(form: Form): Promise<Outline> {
    for (const field of ["identifier", "password"] as const) if (form[field] >= 0) await tab.typeAt(form[field], account[field]);
    await tab.beginStep();
    await (form.submit >= 0 ? tab.clickAt(form.submit) : tab.page.keyboard.press("Enter"));
    return tab.settle();
  }

  for (let attempt = 0; attempt <= MOST_OPENERS; attempt++) {
    await tab.open(settings.signIn);
    if ((tab.status ?? 0) >= 500) throw cannot(`${settings.signIn} answered ${tab.status}`);
    if (attempt) {
      const opener = openersIn(await tab.read(), tab)[attempt - 1];
      if (!opener) break;
      await tab.beginStep({ name: opener.name, kind: namesSignIn(opener.name) ? "shows" : "other" });
      await tab.clickAt(opener.index);
      await tab.settle();
    }
    const before = await tab.read();
    const form = formIn(before, tab.path, "identifier");
    if (!form || (form.password < 0 && !namesSignIn(tab.path))) continue;

    const earlier = await stored(tab);
    tab.state.permission = { password: account.password };
    try {
      const seen = await submit(form);
      const second = form.password < 0 && formIn(seen, tab.path, "password");
      if (second) await submit(second);
    } finally {
      tab.state.permission = {};
    }
    const sent = tab.traffic.exchanges.filter((exchange) => !exchange.blocked);
    const answer = sent.findLast((one) => purposeOf(one.sent) === "sign_in" && !isOk(one)) ?? sent.findLast((one) => carries(one.sent, account.password));
    if (!answer && !tab.state.passwordLeft) continue;
    if (answer && !isOk(answer)) throw cannot(answer.status ? `the app answered ${answer.status}` : "the app did not answer");
    // A provider with a host of its own says no with a status. Others answer 200 and show the form again.
    const trusted = ["supabase", "provider"].includes(answer?.party);
    // The form stays on show until the next screen has come, however long that takes.
    for (const started = Date.now(); ; await tab.settle()) {
      const seen = await tab.read();
      const began = (await stored(tab)).some((item) => !earlier.includes(item));
      if (began && (trusted || !formIn(seen, tab.path, "password"))) return;
      if (seen.texts.some((text) => says(text, "wrong_password") && !before.texts.includes(text))) throw cannot("the app refused the account");
      if (Date.now() - started > (began ? SLOWEST_SCREEN : SLOWEST_SESSION)) throw cannot("the app took the password but began no session");
    }
  }
  throw cannot(`no form at ${settings.signIn} sent the password`);
}
