import { Position } from "ninefold";
import { PUZZLES, type Puzzle } from "../../src/state/puzzles";
import { CLASSIC_BLUNDER, nearlyWon, stored, WINNING_MOVE } from "../games";
import { expect, test, Visitor } from "./fixtures";

test("analysis: values, variations, a line to step through, and a link that restores it", async ({
  you,
  page,
  context,
}) => {
  await you.open("#analyse");
  await you.mark("e5", "d6");
  await you.press("ArrowLeft");
  await you.mark("d4");
  await expect(page.locator(".variation")).toHaveText("1... d4");
  await expect(page.getByRole("gridcell", { name: /\d%/ })).toHaveCount(9);
  await expect(page.getByRole("img", { name: /Expected score: X \d+%/ })).toBeVisible();
  // Of a line of at least two moves.
  await page.locator(".engine .move:not(:last-child)").first().hover();
  await expect(you.status).toContainText("Preview");
  await page.locator(".engine .move:not(:last-child)").first().click();
  await page.mouse.move(0, 0);
  await you.press("ArrowRight");
  await expect(page.locator(".cell .mark")).toHaveCount(4);

  const copied = async (name: string) => {
    await you.button(`Copy ${name}`).click();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await page.getByRole("switch", { name: "Engine" }).click();
  await you.button("Copy").click();
  expect(await copied("PGN")).toContain("1. e5 d6 (1... d4 2. ");
  const [fen, link] = [await copied("FEN"), await copied("link")];
  const other = new Visitor(await context.newPage());
  await other.page.goto(link);
  await expect(other.page.locator(".board")).toHaveAttribute("data-fen", fen);
  expect(await other.page.locator(".moves").textContent()).toBe(await page.locator(".moves").textContent());
});

test("a paste opens anywhere, Back undoes it, and a bad one keeps its text", async ({ you, page }) => {
  await you.open("#analyse");
  await you.paste("https://uttt.ai/init?actions=x40o36x5\r\n");
  await expect(you.cell("c8")).toHaveAccessibleName(/X, last move/);
  await you.paste(PUZZLES[0]?.fen ?? "");
  await expect(page.getByRole("region", { name: "Engine" })).toContainText(/Proven: [XO] wins/);
  await expect(page.getByRole("gridcell", { name: "proven win" })).toHaveCount(1);
  await page.goBack();
  await expect(you.cell("c8")).toHaveAccessibleName(/X, last move/);

  await you.paste("e5 <b>d6</b>");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("<b>");
  await expect(page.getByRole("textbox")).toHaveValue("e5 <b>d6</b>");
  await page.getByRole("textbox").fill("40 36");
  await page.getByLabel("Notation").selectOption("index");
  await you.button("Open it").click();
  await expect(you.cell("d6")).toHaveAccessibleName(/O, last move/);
});

test("a paste of several games offers a choice, and keeps comments as text", async ({ you, page }) => {
  await you.open("#analyse");
  await you.paste('[White "Ada"]\n\n1. a1 *\n\n[White "Bo"]\n\n1. e5! {<b>Best</b>} d6 (1... e6?! {Or this.}) *\n');
  await page.getByRole("dialog").getByRole("listitem").filter({ hasText: "Bo" }).getByRole("button").click();
  await page.reload();
  await expect(page.getByRole("region", { name: "Moves" })).toContainText(/e5!<b>Best<\/b>.*e6\?! Or this\./);
});

test("a pasted game is reviewed, and its error retried", async ({ you, page }) => {
  await you.open("#review");
  await page.getByRole("textbox").fill(`[Variant "classic"]\r\n[Black "<i>Bo"]\r\n\r\n${CLASSIC_BLUNDER.join(" ")}`);
  await you.button("Review it").click();
  await expect(page.getByRole("region", { name: "Errors" })).toContainText("<i>Bo");
  await you.button("Next error").click();
  await expect(page.getByRole("region", { name: "This move" })).toContainText(/2\.\.\. c3 is a blunder.*double threat/);
  await expect(page.locator(".chart .flag")).toHaveText(["??"]);
  await page.locator(".pv", { hasText: "Refutation" }).getByRole("button").first().click();
  await expect(you.status).toContainText("Refutation: 1 of");
  await expect(you.cell("a1")).toHaveAccessibleName(/X, last move/);
  await you.press("ArrowRight");
  await expect(you.status).toContainText("Refutation: 2 of");
  await you.button("Back to the game").click();
  await expect(you.cell("c3")).toHaveAccessibleName(/O, last move/);
  await page.getByRole("slider").press("End");
  await expect(you.status).toContainText("X wins");

  await you.button("Retry O").click();
  await you.mark("a1");
  await expect(you.status).toContainText("a1 is not good enough");
  await you.mark("b1");
  await expect(you.status).toContainText("Right");
  await you.button("Finish").click();
  await expect(you.status).toContainText("You put 1 of 1 error right");
});

test("a finished game of Ultimate is reviewed, and the page answers meanwhile", async ({ you, page }) => {
  await you.store(stored(nearlyWon("a")));
  await you.open();
  await you.mark(WINNING_MOVE);
  await page.getByRole("main").getByRole("link", { name: "Review" }).click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await you.press("ArrowRight");
  await expect(you.cell("c7")).toHaveAccessibleName(/X, last move/);
  await expect(page.getByRole("region", { name: "Errors" })).toContainText("ninefold easy", { timeout: 200_000 });
  await you.press("End");
  await expect(page.getByRole("region", { name: "This move" })).toContainText("23. e5 is best");
});

test("a puzzle refutes a wrong try, defends against the right one, and stays solved", async ({ you, page }) => {
  const { fen, move } = PUZZLES[0] as Puzzle;
  const start = new Position(fen);
  const wrong = start.moves().find((other) => other !== move && !start.after(other).isOver()) ?? "";
  await you.open("#puzzles");
  await you.mark(wrong);
  await expect(you.status).toContainText(new RegExp(`Not ${wrong}: [XO] (wins|draws) with`));
  await you.button("Try again").click();
  await you.mark(move);
  await expect(you.status).toContainText("Right");
  await you.button("Hint").click();
  await page.getByRole("gridcell", { name: "suggested move" }).click();
  await expect(you.status).toContainText("Solved");
  await page.reload();
  await expect(you.button("Puzzle 1, solved")).toBeVisible();
});
