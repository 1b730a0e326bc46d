import { AxeBuilder } from "@axe-core/playwright";
import { PUZZLES } from "../../src/state/puzzles";
import { CLASSIC_BLUNDER, nearlyWon, stored, WINNING_MOVE } from "../games";
import { expect, PHONE, test } from "./fixtures";

const LOOKS = {
  "light on a desktop": { colorScheme: "light" },
  "dark on a phone": { colorScheme: "dark", ...PHONE },
} as const;

for (const [name, look] of Object.entries(LOOKS)) {
  test.describe(name, () => {
    test.use(look);

    test("every screen passes axe, and none scrolls sideways", async ({ you, page }) => {
      const check = async (screen: string) => {
        const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
        const faults = violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`),
        );
        expect.soft(faults, screen).toEqual([]);
        expect
          .soft(await page.evaluate(() => document.documentElement.scrollWidth), screen)
          .toBe(page.viewportSize()?.width);
      };
      await you.store(stored(nearlyWon("a", {}, { profile: "W".repeat(20) })), stored(nearlyWon("b")));
      await you.open("#play?game=a");
      await you.mark(WINNING_MOVE);
      await check("a won game");
      await you.button("New game").click();
      await check("the setup");
      for (const tab of ["Games", "Rules", "Review", "Puzzles"]) {
        await you.follow(tab);
        await check(tab);
      }
      await page.locator(`.cell.legal:not([data-cell="${PUZZLES[0]?.move}"])`).first().click();
      await expect(you.button("Try again")).toBeVisible();
      await check("a refutation");

      await you.open("#analyse?comment-0=A+comment");
      await expect(page.getByRole("region", { name: "Opening explorer" }).getByRole("listitem")).toHaveCount(15);
      await page.getByRole("switch", { name: "Engine" }).click();
      await check("the explorer");
      await page.getByRole("switch", { name: "Engine" }).click();
      await you.open(`#analyse?game=classic&moves=${CLASSIC_BLUNDER.join("")}.1-a1&at=a3`);
      await expect(page.getByText("Proven")).toBeVisible();
      await check("an analysis");
      await you.button("Paste").click();
      await check("a dialog");
      await you.press("Escape");
      await expect(you.button("Paste")).toBeFocused();
      await you.button("Review").click();
      await you.button("Next error").click();
      await check("a review");
      await page.locator(".pv .move").first().click();
      await check("a review's refutation");
      await you.button("Retry O").click();
      await you.mark("a1");
      await expect(you.status).toContainText("not good enough");
      await check("a retry");
    });
  });
}

test("the theme follows the system until it is switched, and is kept", async ({ you, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await you.open();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await you.button("Switch between light and dark").click();
  await page.reload();
  await expect(you.status).toBeVisible();
  const light = await background();
  expect(light).not.toBe(dark);
  await page.emulateMedia({ colorScheme: "light" });
  expect(await background()).toBe(light);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the target board's cells have a contrast of 3 in the ${colorScheme} theme`, async ({ you, page }) => {
    await page.emulateMedia({ colorScheme });
    await you.open("#puzzles");
    const luminance = async (selector: string) => {
      const rgb = await page
        .locator(selector)
        .first()
        .evaluate((element) => {
          const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
          pen.fillStyle = getComputedStyle(element).backgroundColor;
          pen.fillRect(0, 0, 1, 1);
          return [...pen.getImageData(0, 0, 1, 1).data];
        });
      const [red = 0, green = 0, blue = 0] = rgb.map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const ratio = (await luminance(".cell.legal")) / (await luminance(".plate.playable"));
    expect(Math.max(ratio, 1 / ratio)).toBeGreaterThanOrEqual(3);
  });
}
