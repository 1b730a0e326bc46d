// `npm run benchmark -- BINARY`: the package's size, and in Chromium its start, its abort and its speed beside the binary.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { host, inPage, launch } from "./platforms.js";

const ROUNDS = 9;

async function measure(title: string, once: () => Promise<number>): Promise<void> {
  const values: number[] = [];
  while (values.length < ROUNDS) values.push(await once());
  const sorted = values.sort((a, b) => a - b).map((value) => value.toPrecision(3));
  console.log(`${title}: median ${sorted[ROUNDS >> 1]}, from ${sorted[0]} to ${sorted[ROUNDS - 1]}`);
}

const binary = process.argv[2] ? resolve(process.env.INIT_CWD ?? "", process.argv[2]) : "ninefold";
await build({ logLevel: "error" });
const sizes = readdirSync("dist/assets").map((file) => gzipSync(readFileSync(`dist/assets/${file}`)).length);
console.log(`Gzipped kB: ${Math.round(sizes.reduce((sum, size) => sum + size) / 1000)}`);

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

await measure("Speed of bench, as a part of the binary's", async () => {
  const { nodes, time } = await run(async ({ Engine }) => {
    const engine = await Engine.create();
    return engine.bench().finally(() => engine.close());
  });
  const native = Number(/(\d+) nps\s*$/.exec(execFileSync(binary, ["bench"], { encoding: "utf8" }))?.[1]);
  return (1000 * nodes) / time / native;
});
await browser.close();
