// Each way of loading the package, and what it leaves behind.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import type { Browser } from "playwright-core";
import { build } from "rolldown";
import { createServer } from "vite";
import { host, inPage, inRepository, type Run } from "./platforms.js";

const DIST = "node_modules/ninefold/dist";
const SEARCH = "Engine.create().then((engine) => engine.search(new Position(), { nodes: 5000 }))";

function node(...words: string[]): string {
  return execFileSync(process.execPath, words, { encoding: "utf8", stdio: "pipe" });
}

function search(run: Run, withSignal = true): Promise<number> {
  return run(async ({ Engine, Position }, withSignal) => {
    const signal = withSignal ? new AbortController().signal : undefined;
    return (await (await Engine.create()).search(new Position(), { nodes: 5000, signal })).nodes;
  }, withSignal);
}

export function testLoading(browser: Browser): void {
  const open = async (url: string) => inPage(await browser.newPage(), url);
  async function importing(url: string): Promise<Run> {
    const script = `globalThis.ninefold = await import("${url}").catch((failure) => ({ failure: failure.message }))`;
    writeFileSync("plain.html", `<script type="module">${script}</script>`);
    return open(`${await host(".")}/plain.html`);
  }

  test("it loads from Vite's development server", async (context) => {
    const server = await (await createServer({ logLevel: "error", server: { host: "127.0.0.1" } })).listen();
    context.after(() => server.close());
    assert.equal(await search(await open(server.resolvedUrls?.local[0] ?? "")), 5000);
  });

  test("it loads with no bundler, from the page's origin or another", async () => {
    for (const origin of [".", await host(".", { "access-control-allow-origin": "*" })]) {
      assert.equal(await search(await importing(`${origin}/${DIST}/browser.js`)), 5000);
    }
  });

  test("it works for an importer that does not wait for it, as in Safari before 27", async () => {
    const entry = readFileSync(`${DIST}/browser.js`, "utf8");
    const impatient = entry.replace("await loaded;", "globalThis.fen = new Position('e5').fen();");
    writeFileSync(`${DIST}/impatient.js`, `import { Position } from "./api.js";\n${impatient}`);
    const run = await importing(`./${DIST}/impatient.js`);
    assert.equal(await run(() => Reflect.get(globalThis, "fen")), "9/9/9/9/4x4/9/9/9/9 o 1 e5");
    assert.equal(await search(run), 5000);
  });

  test("the book is fetched only when it is asked for", async () => {
    const run = await open(`${await host("dist")}/index.html`);
    const books = () =>
      run(() => performance.getEntriesByType("resource").filter(({ name }) => /\.book$/.test(name)).length);
    await search(run);
    assert.equal(await books(), 0);
    await run(({ Book }) => Promise.all([Book.load("count"), Book.load("count")]).then(() => {}));
    assert.equal(await books(), 1);
  });

  test("a policy that keeps signals from the worker is named, and other searches run", async () => {
    const run = await open(`${await host("dist", { "content-security-policy": "connect-src 'self'" })}/index.html`);
    await assert.rejects(search(run), /connect-src blob:/);
    assert.equal(await search(run, false), 5000);
  });

  test("CommonJS can require it", () => {
    const script = `const { Engine, Position } = require("ninefold"); ${SEARCH}.then(({ nodes }) => console.log(nodes))`;
    assert.equal(node("--input-type=commonjs", "--eval", script), "5000\n");
  });

  test("a bundle that lacks the assets says how to get them, and then works", async () => {
    writeFileSync("app.js", `import { Engine, Position } from "ninefold"; console.log((await ${SEARCH}).nodes)`);
    await build({ input: "app.js", platform: "node", output: { file: "bundle/node.js" } });
    await build({ input: "ninefold", platform: "browser", output: { file: "bundle/browser.js" } });
    const remedy = new RegExp(`copy the folder ${DIST}/ninefold-assets`);
    assert.throws(() => node("bundle/node.js"), remedy);
    assert.match(await (await importing("./bundle/browser.js"))((failed) => Reflect.get(failed, "failure")), remedy);
    cpSync(`${DIST}/ninefold-assets`, "bundle/ninefold-assets", { recursive: true });
    assert.equal(node("bundle/node.js"), "5000\n");
    assert.equal(await search(await importing("./bundle/browser.js")), 5000);
  });

  test("the README's example runs, and an engine left open does not hold Node", () => {
    const [, example] = /```js\n(.*?)```/s.exec(inRepository("bindings/js/README.md").toString()) ?? [];
    const output = node("--input-type=module", "--eval", `${example}\nawait Engine.create();`);
    assert.match(output, /\] 10000\n.*win\nblunder\n$/s);
  });

  test("positions in a long loop, and engines that are dropped, take bounded memory", () => {
    const script = `
      import { Engine, Position } from "ninefold";
      const [position, before] = [new Position(), process.memoryUsage.rss()];
      for (let count = 0; count < 1_000_000; count++) position.after("e5");
      const growth = process.memoryUsage.rss() - before;
      let workers = 0;
      process.on("worker", (worker) => { workers++; worker.on("exit", () => workers--) });
      for (let count = 0; count < 40; count++) await ${SEARCH};
      console.log(JSON.stringify({ mebibytes: growth / 2 ** 20, workers }));`;
    const { mebibytes, workers } = JSON.parse(node("--input-type=module", "--eval", script));
    assert.ok(mebibytes < 80 && workers < 20, `${mebibytes} MiB, ${workers} workers`);
  });
}
