// `npm run benchmark -- BINARY`: the package's size, and in Chromium its start, its abort and its speed beside the binary.
// It needs Linux.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { build } from "vite";
import { gzippedSize, host, inPage, launch } from "./platforms.js";

/** Student's t at 97.5%, for one less than ROUNDS. */
const [ROUNDS, T_QUANTILE] = [9, 2.306];

/** Prints the geometric mean with its 95% interval, and the greatest value. */
async function measure(title: string, once: () => Promise<number>): Promise<void> {
  const logs: number[] = [];
  while (logs.length < ROUNDS) logs.push(Math.log(await once()));
  const mean = sum(logs) / ROUNDS;
  const margin = T_QUANTILE * Math.sqrt(sum(logs.map((log) => (log - mean) ** 2)) / (ROUNDS - 1) / ROUNDS);
  const show = (log: number) => Math.exp(log).toPrecision(3);
  const interval = `${show(mean - margin)} to ${show(mean + margin)}`;
  console.log(`${title}: ${show(mean)} (${interval}), at most ${show(Math.max(...logs))}`);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

const binary = process.argv[2] ? resolve(process.env.INIT_CWD ?? "", process.argv[2]) : "ninefold";
await build({ logLevel: "error" });
console.log(`Gzipped kB: ${Math.round(gzippedSize("dist/assets") / 1000)}`);

const [browser, url] = [await launch(), `${await host("dist")}/index.html`];
await measure("Milliseconds from a new page's request to a move at 1,000 nodes", async () => {
  const page = await browser.newPage();
  // The search starts as soon as the package is there, with no wait for the driver.
  await page.addInitScript(`Object.defineProperty(globalThis, "ninefold", { configurable: true, set(ninefold) {
    Object.defineProperty(globalThis, "ninefold", { value: ninefold });
    globalThis.moved = ninefold.Engine.create()
      .then((engine) => engine.search(new ninefold.Position(), { nodes: 1000 }))
      .then(() => performance.now());
  } })`);
  await page.goto(url);
  const time = await (await page.waitForFunction("globalThis.moved")).jsonValue();
  await page.close();
  return Number(time);
});

const page = await browser.newPage();
const run = await inPage(page, url);
for (const search of ["alphabeta", "mcts"] as const) {
  await measure(`Milliseconds from an abort to the answer, ${search}`, () =>
    run(async ({ Engine, Position }, search) => {
      const [engine, controller] = [await Engine.create({ search }), new AbortController()];
      const report = engine.search(new Position(), { signal: controller.signal });
      await new Promise((resolve) => setTimeout(resolve, 200 + 20 * Math.random()));
      const start = performance.now();
      controller.abort();
      await report;
      engine.close();
      return performance.now() - start;
    }, search),
  );
}

/** The CPU seconds that some work adds to a clock. */
async function spent(clock: () => Promise<number>, work: () => Promise<unknown>): Promise<number> {
  const start = await clock();
  await work();
  return (await clock()) - start;
}

const session = await browser.newBrowserCDPSession();
const browserClock = async () =>
  sum((await session.send("SystemInfo.getProcessInfo")).processInfo.map((one) => one.cpuTime));

for (const [search, nodes] of [
  ["alphabeta", 500_000],
  ["mcts", 100_000],
] as const) {
  const native = spawn(binary, ["--search", search]);
  const lines = createInterface(native.stdout)[Symbol.asyncIterator]();
  // Linux gives a process's user and system time in hundredths of a second.
  const nativeClock = async () =>
    sum(readFileSync(`/proc/${native.pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number)) / 100;
  const inBinary = async () => {
    native.stdin.write(`uginewgame\ngo nodes ${nodes}\n`);
    while (!(await lines.next()).value.startsWith("bestmove"));
  };
  await page.evaluate(`ninefold.Engine.create({ search: "${search}" }).then((made) => { globalThis.engine = made })`);
  const inBrowser = () =>
    page.evaluate(`engine.newGame(), engine.search(new ninefold.Position(), { nodes: ${nodes} })`);

  // The first search of each pays for its memory, and for compiling.
  await Promise.all([inBinary(), inBrowser()]);
  await measure(
    `Speed in CPU time, as a part of the binary's, ${search}`,
    async () => (await spent(nativeClock, inBinary)) / (await spent(browserClock, inBrowser)),
  );
  native.stdin.end();
}
await browser.close();
