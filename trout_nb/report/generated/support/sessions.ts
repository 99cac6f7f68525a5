// Each role signs in once in a run, and each test gets a fresh browser context with that session.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { deployment, isLoopback, NO_ACCOUNTS, projectRoot, secret } from "./deployment";
import type { Guarded } from "./guard";
import { knownOrigins } from "./policy";
import { Screen } from "./screen";
import { settings } from "./settings";
import { signIn } from "./sign-in";
import type { Credentials } from "./traffic";
import { VOCABULARY } from "./vocabulary";

type Item = { name: string; value: string };
type State = { cookies: Item[]; origins: { localStorage: Item[] }[] };
type Session = { state?: State; credentials?: Credentials; tabStorage?: [string, string[][]]; refusal?: string };

const PATIENCE = 100_000;
const PAGE_SCRIPT = `((VOCABULARY) => {\n${fs.readFileSync(new URL("page.js", import.meta.url), "utf8")}\n})(${JSON.stringify(VOCABULARY)});`;

// Playwright loads the specs before it starts its workers, so they inherit this folder. Only its owner can read it.
const made = process.env.TROUT_SESSIONS_OF_THIS_RUN ? undefined : fs.mkdtempSync(path.join(os.tmpdir(), "trout-"));
const folder = (process.env.TROUT_SESSIONS_OF_THIS_RUN ??= made!);

export function forgetSessions(): void {
  if (!made) return;
  fs.rmSync(made, { recursive: true, force: true });
  delete process.env.TROUT_SESSIONS_OF_THIS_RUN;
}
process.on("exit", forgetSessions);

const fileOf = (role: string) => path.join(folder, encodeURIComponent(role));
const savedFileOf = (role: string) => settings.sessions[role] && path.resolve(projectRoot, secret(settings.sessions[role], `the path of ${role}'s saved session`));

function save(file: string, content: object): void {
  fs.writeFileSync(`${file}.${process.pid}.tmp`, JSON.stringify(content), { mode: 0o600 });
  fs.renameSync(`${file}.${process.pid}.tmp`, file);
}

function load(file: string) {
  try {
    return JSON.parse(fs.readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
  } catch {
    // The parser's own error would quote the file.
    throw new Error(`${path.basename(file)} is missing, or is not a saved browser session.`);
  }
}

async function newScreen({ browser, watch }: Guarded, session: Session): Promise<Screen> {
  const context = await browser.newContext({
    storageState: (session.state ?? { cookies: [], origins: [] }) as never,
    viewport: { width: 1280, height: 900 },
    isMobile: false,
    locale: "en-US",
    timezoneId: "UTC",
    colorScheme: "light",
    serviceWorkers: "block",
    acceptDownloads: false,
    // A proxy in the project's Playwright configuration would take the gate's place.
    proxy: undefined,
    // A development server signs its own certificate. That is accepted only if nothing known is remote.
    ignoreHTTPSErrors: knownOrigins.every(isLoopback),
  });
  await context.addInitScript({ content: PAGE_SCRIPT });
  if (session.tabStorage?.[1].length) {
    await context.addInitScript(([origin, items]) => {
      if (location.origin === origin && !sessionStorage.length) for (const [key, value] of items) sessionStorage.setItem(key, value);
    }, session.tabStorage);
  }
  const page = await context.newPage();
  return new Screen(page, { ...session.credentials }, await watch(page));
}

const stateOf = (screen: Screen) => screen.page.context().storageState({ indexedDB: true });

async function begin(guard: Guarded, role: string): Promise<Session> {
  const screen = await newScreen(guard, {});
  try {
    await signIn(screen, role);
    const [, own] = await screen.storage();
    const tabStorage = [new URL(screen.page.url()).origin, own.filter((item) => /token|auth|user/i.test(String(item)))];
    return { state: await stateOf(screen), credentials: screen.credentials, tabStorage } as Session;
  } catch (error) {
    return { refusal: (error as Error).message };
  } finally {
    // Playwright describes the pages of a failed test, with what their fields hold.
    await screen.page.goto("about:blank").finally(() => screen.page.context().close());
  }
}

/** A refusal is remembered too, so that a wrong password is tried once. */
async function sessionOf(guard: Guarded, role: string): Promise<Session> {
  if (role === "anonymous") return {};
  if (deployment.guest) throw new Error(NO_ACCOUNTS);
  if (savedFileOf(role)) return { state: load(savedFileOf(role)) };
  const file = fileOf(role);
  let first = true;
  try {
    fs.mkdirSync(`${file}.lock`);
  } catch {
    first = false;
  }
  if (first) save(file, await begin(guard, role));
  const deadline = Date.now() + PATIENCE;
  while (!fs.existsSync(file) && Date.now() < deadline) await pause(100);
  const session: Session = fs.existsSync(file) ? load(file) : { refusal: `Signing in as ${role} did not finish.` };
  if (session.refusal) throw new Error(session.refusal);
  return session;
}

const tokensIn = ({ cookies = [], origins = [] }: State) =>
  [...cookies, ...origins.flatMap((origin) => origin.localStorage)].filter(({ name }) => /token|session|jwt/i.test(name));

/** A screen as `role`, and the way to close it. */
export async function openScreen(guard: Guarded, role: string): Promise<[Screen, () => Promise<void>]> {
  const session = await sessionOf(guard, role);
  const screen = await newScreen(guard, session);

  // A refresh token can be spent once, so the next test must start from the one that replaced it.
  async function keepRenewed(before: State): Promise<void> {
    const state = await stateOf(screen);
    const [old, now] = [tokensIn(before), tokensIn(state)];
    const renewed = old.some(({ name, value }) => now.some((item) => item.name === name && item.value !== value));
    if (!renewed || now.length < old.length) return;
    if (savedFileOf(role)) save(savedFileOf(role), state);
    else save(fileOf(role), { ...session, state, credentials: screen.credentials });
  }

  return [screen, () => Promise.resolve(session.state && keepRenewed(session.state)).finally(() => screen.page.context().close())];
}
