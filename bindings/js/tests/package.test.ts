// The installed package: every test in Node and in a Vite build, and then each other way of loading it.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { Book, Engine, Position } from "ninefold";
import { build } from "vite";
import { testEngine } from "./engine.js";
import { testGames } from "./games.js";
import { testLoading } from "./loading.js";
import { testPins } from "./pins.js";
import { gzippedSize, host, inNode, inPage, launch } from "./platforms.js";
import { testPosition } from "./position.js";
import { testRules } from "./rules.js";

await build({ logLevel: "error" });
const browser = await launch();
const inChromium = await inPage(await browser.newPage(), `${await host("dist")}/index.html`);
after(() => browser.close());

for (const [name, run] of Object.entries({ Node: inNode, Chromium: inChromium })) {
  describe(name, () => {
    for (const tests of [testPosition, testGames, testRules, testEngine, testPins]) tests(run);
  });
}

describe("loading", () => testLoading(browser));

test("it is under 1.5 MB gzipped, without the book", () => {
  const size = gzippedSize("dist/assets");
  assert.ok(size < 1_500_000, `${size} bytes`);
});

test("the page has no shared memory", async () => {
  assert.equal(await inChromium(() => typeof SharedArrayBuffer), "undefined");
});

test("`using` closes an engine and a book, and accepts a position", async () => {
  async function used() {
    using engine = await Engine.create();
    using book = await Book.load("draw");
    using position = new Position();
    return { engine, book, position };
  }
  const { engine, book, position } = await used();
  await assert.rejects(engine.evaluate(position), /closed/);
  assert.throws(() => book.moves(position), /closed/);
});
