// No work is lost, and nothing comes back that was deleted.

import { nearlyWon, stored, WINNING_MOVE } from "../games";
import { expect, test, Visitor } from "./fixtures";

const TREE = "#analyse?game=classic&moves=b2a1c3.1-a2c1";

test("Undo and Back restore an analysis, which lasts through a review and a reload", async ({ you, page }) => {
  const moves = page.getByRole("region", { name: "Moves" }).getByRole("button");
  await you.open(`${TREE}&at=b2`);
  for (const restore of [() => you.button("Undo").click(), () => page.goBack(), () => you.press("ControlOrMeta+z")]) {
    for (const edit of ["Delete from this move", "Clear"]) {
      await you.button(edit).click();
      await expect(moves).toHaveCount(0);
      await restore();
      await expect(moves).toHaveCount(5);
    }
  }
  await you.button("Review").click();
  await you.mark("a3");
  await expect(moves).toHaveCount(6);
  await page.goBack();
  await page.getByRole("main").getByRole("link", { name: "Analyse" }).click();
  await expect(moves).toHaveCount(6);
  await you.follow("Games");
  await page.reload();
  await expect(page.getByRole("region", { name: "Analyses" }).getByRole("listitem")).toHaveCount(1);
  await you.follow("Analyse");
  await expect(moves).toHaveCount(6);
});

test("a game deleted in one tab closes in the other, until it is restored", async ({ you, context }) => {
  await you.store(stored(nearlyWon("a")));
  const other = new Visitor(await context.newPage());
  await you.open();
  await other.open("#games");
  await other.button("Delete").click();
  await expect(you.page.getByText("has been deleted")).toBeVisible();
  await expect(you.page.locator(".cell .mark:not(.ghost)")).toHaveCount(0);
  await other.page.reload();
  await other.button("Restore").click();
  await you.mark(WINNING_MOVE);
  await expect(you.status).toContainText("+10 points");
});

test("the header names the profile that plays, whatever another tab chooses", async ({ you, page, context }) => {
  await you.store(stored(nearlyWon("a", {}, { profile: "Ada" })));
  await you.open("#play?game=a");
  const other = new Visitor(await context.newPage());
  await other.open("#games");
  await other.button("New profile").click();
  await other.page.getByLabel("Name").fill("Bo");
  await other.press("Enter");
  await you.mark(WINNING_MOVE);
  await expect(page.getByRole("banner")).toContainText("Ada 10 pts");
  await you.button("New game").click();
  await expect(page.getByRole("region", { name: "Players" })).toContainText("Ada");
  await expect(other.page.getByRole("banner")).toContainText("Bo 0 pts");
  await expect(other.page.getByRole("region", { name: "Past games" })).toContainText("Ada wins");
});

test("the page asks to keep its storage, and a backup file restores it", async ({ you, page }) => {
  await page.addInitScript(() => Object.assign(navigator.storage, { persist: async () => true }));
  await you.store(stored(nearlyWon("a")));
  await you.open();
  await you.mark(WINNING_MOVE);
  await you.follow("Games");
  await expect(page.getByRole("region", { name: "Backup" })).toContainText("agreed to keep");
  const [file] = await Promise.all([page.waitForEvent("download"), you.button("Save a backup").click()]);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("player 0 pts");

  const choose = async (path: string) => {
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      you.button("Restore a backup").press("Enter"),
    ]);
    await chooser.setFiles(path);
  };
  await choose("package.json");
  await expect(page.getByRole("region", { name: "Backup" })).toContainText("package.json cannot be restored");
  await choose(await file.path());
  await expect(page.getByRole("banner")).toContainText("player 10 pts");
});

test("a retry lasts through Back and a reload", async ({ you, page }) => {
  await you.open("#review?game=classic&moves=b2b3b1a2a1c2");
  await you.button("Retry O").click();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText("Error 1 of 2");
  await you.button("Skip").click();
  await you.follow("Rules");
  await page.goBack();
  await page.reload();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText("Error 2 of 2");
  await page.goBack();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText("Error 1 of 2");
  await page.goBack();
  await expect(you.button("Retry O")).toBeVisible();
});
