// The installed package: every test in Node and in a Vite build, and a search in each other way of loading it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { build, createServer } from "vite";
import { testEngine } from "./engine.js";
import { testPins } from "./pins.js";
import { gzippedSize, host, inNode, inPage, inRepository, launch, type Run } from "./platforms.js";
import { testPosition } from "./position.js";

await build({ logLevel: "error" });
const browser = await launch();
const open = async (url: string) => inPage(await browser.newPage(), url);
const inChromium = await open(`${await host("dist")}/index.html`);
after(() => browser.close());

for (const [name, run] of Object.entries({ Node: inNode, Chromium: inChromium })) {
  describe(name, () => {
    testPosition(run);
    testEngine(run);
    testPins(run);
  });
}

function search(run: Run, withSignal: boolean): Promise<number> {
  return run(async ({ Engine, Position }, withSignal) => {
    const signal = withSignal ? new AbortController().signal : undefined;
    return (await (await Engine.create()).search(new Position(), { nodes: 5000, signal })).nodes;
  }, withSignal);
}

test("it is under 1 MB gzipped", () => {
  const size = gzippedSize("dist/assets");
  assert.ok(size < 1_000_000, `${size} bytes`);
});

test("the page has no shared memory", async () => {
  assert.equal(await inChromium(() => typeof SharedArrayBuffer), "undefined");
});

test("it loads from Vite's development server", async (context) => {
  const server = await (await createServer({ logLevel: "error", server: { host: "127.0.0.1" } })).listen();
  context.after(() => server.close());
  assert.equal(await search(await open(server.resolvedUrls?.local[0] ?? ""), true), 5000);
});

test("it loads with no bundler", async () => {
  const script = 'globalThis.ninefold = await import("./node_modules/ninefold/dist/browser.js")';
  writeFileSync("plain.html", `<script type="module">${script}</script>`);
  assert.equal(await search(await open(`${await host(".")}/plain.html`), true), 5000);
});

test("a policy that keeps signals from the worker is named, and other searches run", async () => {
  const run = await open(`${await host("dist", { "content-security-policy": "connect-src 'self'" })}/index.html`);
  await assert.rejects(search(run, true), /connect-src blob:/);
  assert.equal(await search(run, false), 5000);
});

test("the README's example runs, and an engine left open does not hold Node", () => {
  const [, example] = /```js\n(.*?)```/s.exec(inRepository("bindings/js/README.md").toString()) ?? [];
  const words = ["--input-type=module", "--eval", `${example}\nawait Engine.create();`];
  assert.match(execFileSync(process.execPath, words, { encoding: "utf8" }), /\] 10000\n.*win\nblunder\n$/s);
});
