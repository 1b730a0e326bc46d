import type { Locator } from "@playwright/test";
import { Position } from "ninefold";
import { PUZZLES, type Puzzle } from "../../src/state/puzzles";
import { nearlyWon, stored } from "../games";
import { expect, PHONE, test } from "./fixtures";

const { fen, move } = PUZZLES[0] as Puzzle;
const START = new Position(fen);
const WRONG = START.moves().find((other) => other !== move && !START.after(other).isOver()) ?? "";

test("a held Enter marks one cell", async ({ you, page }) => {
  await you.open();
  await you.button("Friend 2 players").click();
  await you.cell("e5").focus();
  for (let repeats = 0; repeats < 5; repeats++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await expect(page.locator(".cell .mark:not(.ghost)")).toHaveCount(1);
});

test("a double click acts once, but steps twice through moves", async ({ you, page }) => {
  await you.open("#puzzles");
  await you.mark(WRONG);
  await expect(you.status).toContainText("Not");
  await you.press("ArrowLeft", "ArrowLeft");
  await expect(page.locator(".board")).toHaveAttribute("data-fen", fen);
  await you.button("Try again").dblclick();
  await expect(you.status).toContainText("to move and win");
  await you.button("Skip").dblclick();
  await expect(page).toHaveURL(/n=2$/);
  await page.goBack();
  await expect(page).toHaveURL(/n=1$/);

  await you.open("#analyse?game=classic&moves=a1a2a3&at=start");
  await you.button("Next move").dblclick();
  await expect(page).toHaveURL(/at=a1a2$/);
  await you.button("Paste").dblclick();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.mouse.click(5, 5);
  await expect(page.getByRole("dialog")).toBeHidden();
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a double tap on a dialog's button does not mark the cell beneath it", async ({ you, page }) => {
    const centre = async (locator: Locator) => {
      const { x = 0, y = 0, width = 0, height = 0 } = (await locator.boundingBox()) ?? {};
      return [x + width / 2, y + height / 2] as const;
    };
    await you.store(stored(nearlyWon("a", {}, { moves: [] })));
    await you.open();
    await you.button("Hint").tap();
    const point = await centre(you.button("Cancel"));
    const beneath = await page.locator(".cell.legal").evaluateAll((cells, [x, y]) => {
      const boxes = cells.map((cell) => cell.getBoundingClientRect());
      return boxes.filter(
        ({ left, right, top, bottom }) => left - 9 < x && x < right + 9 && top - 9 < y && y < bottom + 9,
      ).length;
    }, point);
    expect(beneath).toBeGreaterThan(0);
    await Promise.all([page.touchscreen.tap(...point), page.touchscreen.tap(...point)]);
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(page.locator(".cell .mark:not(.ghost)")).toHaveCount(0);
  });

  test("a choice of puzzle and a paste bring the board and the move number into view", async ({ you, page }) => {
    await you.open("#puzzles");
    await you.button("Puzzle 60").tap();
    await expect(page.locator(".board")).toBeInViewport({ ratio: 1 });
    await you.follow("Analyse");
    await you.button("Paste").tap();
    await page.getByRole("textbox").fill("e5 d6 c8");
    await you.button("Open it").tap();
    await expect(page.locator(".board")).toBeInViewport({ ratio: 1 });
    await expect(page.getByText("Move 2", { exact: true })).toBeInViewport();
  });
});
