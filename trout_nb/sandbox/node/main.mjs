// Answers each line of JSON on stdin with one on stdout. The first line says how to start.
import { createInterface } from "node:readline";
import { Worker } from "node:worker_threads";
import { openBackend } from "./backend.mjs";

// Lite logs every failed query, and stdout carries the answers.
for (const level of ["debug", "error", "info", "log", "warn"]) console[level] = () => {};
new Worker(new URL("watchdog.mjs", import.meta.url), { workerData: process.ppid }).unref();

let backend;

async function answer({ call, ...given }) {
  try {
    if (call === "start") backend = await openBackend(given);
    return { result: call === "start" ? null : await backend[call](given) };
  } catch (error) {
    if (error.severity !== "ERROR") throw error;
    const { code, message, table } = error;
    return { refused: { code, message, table } };
  }
}

const withBigIntegers = (_, value) => (typeof value === "bigint" ? String(value) : value);

// Postgres has one connection, so a line is not read before the last one is answered.
for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${JSON.stringify(await answer(JSON.parse(line)), withBigIntegers)}\n`);
}
process.exit();
