// The page that `ninefold review --html` writes. `ninefold` comes from PATH.

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { test as base, expect } from "../page/fixtures";

const HOSTILE = '</script><img src="x" onerror="document.title=1"><b>&amp;/*script*/';
const FORK = ["a3", "b2", "c1", "c3", "a1", "a2", "b1"];
const CENTRE_WON = ["d6", "b8", "e6", "e8", "f6", "h8", "f2"];
const JOURNAL = [
  { format: 1, game: "classic", tiebreak: "draw" },
  { game: 0, x: HOSTILE, o: "b", moves: FORK, result: "p1win", reason: HOSTILE },
  { format: 1, game: "ultimate", tiebreak: "count" },
  { game: 1, x: "a", o: HOSTILE, moves: CENTRE_WON, result: "p2win", reason: "time" },
];

/** Opens the review. Every test also fails on an error, or on any request but the page's own. */
const test = base.extend({
  page: async ({ page }, use, info) => {
    mkdirSync(info.outputDir, { recursive: true });
    const [path, input] = [info.outputPath("review.html"), JOURNAL.map((line) => JSON.stringify(line)).join("\n")];
    execFileSync("ninefold", ["review", "-", "--nodes", "2000", "--html", path], { input, stdio: "pipe" });
    const [address, events] = [pathToFileURL(path).href, [] as string[]];
    page.on("request", (request) => events.push(request.url()));
    page.on("pageerror", (error) => events.push(String(error)));
    page.on("console", (message) => events.push(message.text()));
    await page.goto(address);
    await use(page);
    expect(events).toEqual([address]);
  },
});

/** Presses keys, and gives how many marks the board then shows. */
async function press(page: Page, ...keys: string[]): Promise<number> {
  for (const key of keys) await page.keyboard.press(key);
  return page.locator("#board .mark.cell").count();
}

test("keys step through the game, and stop at its ends", async ({ page }) => {
  expect(await press(page, "ArrowLeft")).toBe(0);
  expect(await press(page, "ArrowRight", "ArrowRight")).toBe(2);
  await expect(page.locator("#fen")).toHaveText("x2/1o1/3 x 2");
  expect(await press(page, "End", "ArrowRight")).toBe(7);
  await expect(page.locator("#board .win")).toHaveCount(1);
  expect([await press(page, "ArrowLeft"), await press(page, "Home")]).toEqual([6, 0]);
});

test("an error is one key away, and explained", async ({ page }) => {
  expect(await press(page, "n")).toBe(4);
  await expect(page.locator("#note")).toContainText(/blunder.*double threat with a1.*Best reply/s);
  await expect(page.locator("#board .better")).toHaveCount(1);
  expect([await press(page, "n"), await press(page, "End", "p")]).toEqual([4, 4]);
});

test("an error's refutation can be played, and left", async ({ page }) => {
  expect(await press(page, "n", "r")).toBe(5);
  await expect(page.locator("#fen")).toHaveText("x1o/1o1/x1x o 3");
  await expect(page.locator("#board .played.x")).toHaveCount(1);
  await page.click("#note button >> nth=2");
  expect(await press(page)).toBe(7);
  await expect(page.locator("#board .win")).toHaveCount(1);
  expect([await press(page, "ArrowLeft"), await press(page, "r", "r")]).toEqual([6, 4]);
  await expect(page.locator("#board .better")).toHaveCount(1);
});

test("the chart shows X's chances, and takes clicks", async ({ page }) => {
  const points = (await page.getAttribute("#chart .curve", "points"))?.split(" ");
  expect(points?.map((point) => Number(point.split(",")[1]))).toEqual([65, 65, 65, 65, 0, 0, 0, 0]);
  await page.click("#chart circle.blunder");
  expect(await press(page)).toBe(4);
  await page.click("#moves button >> nth=5");
  expect(await press(page)).toBe(6);
});

test("an Ultimate board shows marks, won boards and the target", async ({ page }) => {
  expect(await press(page, "]", "End")).toBe(7);
  await expect(page.locator("#board .mark.won.x")).toHaveCount(1);
  const box = (part: string) =>
    page.locator(`#board ${part}`).evaluate((shape) => shape.getBoundingClientRect().toJSON());
  const [centre, won, target, played] = await Promise.all([".small >> nth=4", ".won", ".playable", ".played"].map(box));
  expect(centre.left < won.left && won.left < centre.right && centre.right < target.left).toBe(true);
  expect(centre.top < won.top && won.top < centre.bottom && centre.bottom < played.top).toBe(true);
  expect(target.top).toBe(centre.top);
});

test("names stay text", async ({ page }) => {
  await expect(page.locator("#title")).toHaveText(`Game 0: ${HOSTILE} (X) against b (O)`);
  await expect(page).toHaveTitle(`Game 0: ${HOSTILE} (X) against b (O)`);
  await expect(page.locator("#ending")).toHaveText(`X wins (${HOSTILE})`);
  await page.selectOption("#games", { index: 1 });
  await expect(page.locator("#title")).toHaveText(`Game 1: a (X) against ${HOSTILE} (O)`);
  await expect(page.locator("img, header b")).toHaveCount(0);
});
