// Puts the questions of test_rulings.py to the export that this file has been copied beside.
import fs from "node:fs";
import { expect, test, vi } from "vitest";

const { requests = [], urls = [] } = JSON.parse(fs.readFileSync("questions.json", "utf8"));

test("answers", { timeout: 120_000 }, async () => {
  const answers = [];
  for (const { before, sent, permission } of requests) {
    // The policy learns from what it is asked.
    vi.resetModules();
    const { rule } = await import("./tests/trout/support/policy");
    if (before) rule({ method: "GET", url: new URL(before), headers: {}, body: "" });
    const { action, url = "" } = rule({ ...sent, url: new URL(sent.url) }, permission);
    answers.push([action, url]);
  }
  for (const url of urls) {
    vi.resetModules();
    vi.stubEnv("TROUT_URL", url);
    answers.push((await import("./tests/trout/support/deployment")).deployment.url);
  }
  expect(answers).toHaveLength(requests.length + urls.length);
  fs.writeFileSync("answers.json", JSON.stringify(answers));
});
