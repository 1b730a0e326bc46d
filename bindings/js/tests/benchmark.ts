// `npm run benchmark -- BINARY`: the package's size, and in Chromium its start, its abort and its speed beside the binary.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { host, inPage, launch } from "./platforms.js";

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
const sizes = readdirSync("dist/assets").map((file) => gzipSync(readFileSync(`dist/assets/${file}`)).length);
console.log(`Gzipped kB: ${Math.round(sum(sizes) / 1000)}`);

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

const run = await inPage(await browser.newPage(), url);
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

/** The CPU seconds of all of Chromium's processes so far. */
async function browserSeconds(): Promise<number> {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return sum(processInfo.map(({ cpuTime }) => cpuTime));
}

/** The CPU seconds of one run of the binary, which the shell's `times` prints last. */
function binarySeconds(search: string, nodes: number): number {
  const script = `echo go nodes ${nodes} | "$0" --search ${search} >/dev/null && times`;
  const times = [...execFileSync("bash", ["-c", script, binary], { encoding: "utf8" }).matchAll(/(\d+)m(\S+)s/g)];
  return sum(times.slice(-2).map(([, minutes, seconds]) => 60 * Number(minutes) + Number(seconds)));
}

const session = await browser.newBrowserCDPSession();
for (const job of [
  { search: "alphabeta", nodes: 1_000_000 },
  { search: "mcts", nodes: 200_000 },
] as const) {
  await measure(`Speed in CPU time, as a part of the binary's, ${job.search}`, async () => {
    const start = await browserSeconds();
    await run(async ({ Engine, Position }, { search, nodes }) => {
      const engine = await Engine.create({ search });
      await engine.search(new Position(), { nodes });
      engine.close();
    }, job);
    const seconds = (await browserSeconds()) - start;
    return binarySeconds(job.search, job.nodes) / seconds;
  });
}
await browser.close();
