import { readFileSync } from "node:fs";
import { NO_LINE, nearlyWon, stored, WINNING_MOVE } from "../games";
import { expect, PHONE, test, Visitor } from "./fixtures";

test("a game against the computer: the frame, a reload, a hint, undo and resigning", async ({ you, page }) => {
  await you.open();
  await you.cell("f6").hover();
  await expect.poll(() => you.plates("next")).toEqual([2]);
  await expect(you.cell("f6")).toHaveAccessibleName("f6, empty, centre board, sends O to the top right board");
  await you.mark("f6");
  await page.reload();
  await expect(you.status).toContainText(/O played [g-i][7-9]\. Your move in the/);
  await expect(you.cell("f6")).toHaveAccessibleName(/^f6, X/);
  expect(await you.plates("playable")).toHaveLength(1);

  await you.button("Hint").click();
  await expect(page.getByRole("dialog")).toContainText("Give up 10 points?");
  await you.button("Show a hint").click();
  await page.getByRole("gridcell", { name: "suggested move" }).click();
  await you.button("Undo").click();
  await expect(page.getByRole("region", { name: "Moves" }).getByRole("button")).toHaveCount(2);
  await you.button("Resign").click();
  await page.getByRole("dialog").getByRole("button", { name: "Resign" }).click();
  await expect(you.status).toContainText("You lose: X resigned");
  await expect(page.getByRole("gridcell", { disabled: false })).toHaveCount(0);
});

test("two tabs each win, and both show all the points", async ({ you, context }) => {
  await you.store(stored(nearlyWon("a")), stored(nearlyWon("b", { opponent: "expert" })));
  const other = new Visitor(await context.newPage());
  await you.open("#play?game=a");
  await other.open("#play?game=b");
  await you.mark(WINNING_MOVE);
  await other.mark(WINNING_MOVE);
  await expect(you.status).toContainText("You win: three boards in a line +10 points");
  expect(await you.plates("winning")).toEqual([0, 4, 8]);
  await expect(you.page.locator(".giant")).toHaveCount(8);
  for (const { page } of [you, other]) await expect(page.getByRole("banner")).toContainText("110 pts");

  await you.follow("Games");
  await expect(you.page.getByRole("row", { name: "player" })).toContainText("expert in 23 moves");
  const [file] = await Promise.all([you.page.waitForEvent("download"), you.button("Save as PGN").click()]);
  expect(readFileSync(await file.path(), "utf8").match(/23\. e5 1-0/g)).toHaveLength(2);
});

test("with no line the tiebreak decides, and a dead board counts for nobody", async ({ you }) => {
  const endings = { draw: "Draw: every board is closed", count: "You win: 5 boards to 3 +10 points" };
  for (const tiebreak of ["draw", "count"] as const) {
    await you.store(stored(nearlyWon(tiebreak, { tiebreak }, { moves: NO_LINE.slice(0, -1) })));
    await you.open();
    await you.mark(...NO_LINE.slice(-1));
    await expect(you.status).toContainText(endings[tiebreak]);
  }
  expect(await you.plates("dead")).toEqual([2]);
  await expect(you.cell("i9")).toHaveAccessibleName("i9, O, top right board is dead");
});

test("the classic game by keyboard alone", async ({ you, page }) => {
  await you.open();
  await you.button("Classic").press("Enter");
  await expect(you.button("Classic")).toBeFocused();
  const turn = async (...keys: string[]) => {
    await expect(you.status).toContainText("Your move");
    await you.press(...keys);
  };
  await turn("ArrowUp", "ArrowLeft", "Enter");
  await turn("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Space");
  await turn("Home", "Enter");
  await turn("ArrowRight", "Enter");
  await expect(you.status).toContainText("You win: three in a line");
  await expect(page.getByRole("gridcell", { name: "winning line" })).toHaveCount(3);
  await you.press("ArrowUp", "ArrowUp", "Enter");
  await expect(you.cell("b3")).toBeFocused();
  await expect(you.cell("b3")).toHaveAccessibleName("b3, empty");

  await you.press("n");
  await expect(you.cell("a3")).toBeFocused();
  await you.mark("b2", "c3", "a2", "b1", "c1");
  await expect(you.status).toContainText("Draw: the board is full");
});

test("in Ultimate the keyboard's focus follows the play, and shows where it sends", async ({ you }) => {
  await you.open();
  await you.button("Friend 2 players").click();
  await you.press("ArrowLeft");
  await expect.poll(() => you.plates("next")).toEqual([3]);
  await you.press("Enter");
  await expect(you.cell("b5")).toBeFocused();
  await expect(you.status).toContainText("O to move in the left board");
});

test("a change of setup keeps the focus, and the level lasts through the classic game", async ({ you }) => {
  await you.open();
  for (const choice of ["Expert 100 pts", "Classic", "Friend", "Computer", "Ultimate"]) {
    await you.button(choice).press("Enter");
    await expect(you.button(choice)).toBeFocused();
  }
  await expect(you.button("Expert 100 pts")).toHaveAttribute("aria-pressed", "true");
});

test("names stay text", async ({ you, page }) => {
  const name = "<img src=x>&amp;";
  await you.open();
  await you.button("New profile").click();
  await you.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("needs a name");
  await page.getByLabel("Name").fill(name);
  await you.press("Enter");
  await expect(page.getByRole("region", { name: "Players" })).toContainText(name);
  await page.reload();
  await expect(page.getByRole("banner")).toContainText(name);
  await expect(page.locator("img")).toHaveCount(1);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a held finger only points, and a tap marks", async ({ you, page, context }) => {
    await you.open();
    const [session, box] = [await context.newCDPSession(page), await you.cell("a1").boundingBox()];
    const touchPoints = [{ x: (box?.x ?? 0) + 9, y: (box?.y ?? 0) + 9 }];
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await expect.poll(() => you.plates("next")).toEqual([6]);
    await page.waitForTimeout(600);
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(() => you.plates("next")).toEqual([]);
    await you.cell("e5").tap();
    await expect(you.cell("e5")).toHaveAccessibleName(/^e5, X/);
    await expect(you.cell("a1")).toHaveAccessibleName(/^a1, empty/);
  });
});
