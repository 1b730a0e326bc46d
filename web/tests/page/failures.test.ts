import { expect, test } from "./fixtures";

test("WebAssembly that fails to load is told of, and can be tried again", async ({ you, page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await page.goto("./");
  await expect(page.getByRole("status")).toContainText(/The engine failed to load.*404/);
  await you.button("Try again").click();
  await expect(you.status).toContainText("Your move");
});

test("a script that fails to load leaves advice on the screen", async ({ page }) => {
  await page.route("**/*.js", (route) => route.abort());
  await page.goto("./");
  await expect(page.getByText("check your connection")).toBeVisible();
});

test("a worker that fails to load is told of, and the game goes on once it does", async ({ you, context }) => {
  await context.route("**/*worker*.js", (route) => route.abort(), { times: 1 });
  await you.open();
  await you.mark("e5");
  await expect(you.alert).toContainText("The engine is not running");
  await you.button("Start it again").click();
  await expect(you.status).toContainText("O played");
  await expect(you.alert).toBeEmpty();
});

const SPOILERS = {
  damaged: () => localStorage.setItem("ninefold/unfinished/a", "{"),
  full: () => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // The next, smaller one may fit.
      }
    }
  },
  refuses: () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  },
};
for (const [word, spoil] of Object.entries(SPOILERS)) {
  test(`play goes on after the message "${word}"`, async ({ you, page }) => {
    await page.addInitScript(spoil);
    await you.open();
    await you.mark("e5");
    await expect(you.status).toContainText("O played");
    await expect(you.alert).toContainText(word);
  });
}

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("the book is fetched only for the explorer, which then works offline", async ({ you, page, context }) => {
    const books: string[] = [];
    context.on("request", (request) => request.url().endsWith(".book") && books.push(request.url()));
    await you.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    expect(books).toEqual([]);
    await you.follow("Analyse");
    const rows = page.getByRole("region", { name: "Opening explorer" }).getByRole("listitem");
    await expect(rows).toHaveCount(15);
    await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
    await context.setOffline(true);
    await page.reload();
    await rows.getByRole("button", { name: /^1\. ?e5/ }).click();
    await expect(you.cell("e5")).toHaveAccessibleName(/X, last move/);
    await expect(rows).toHaveCount(2);
  });

  test("a book that is fetched before the worker is ready is cached too", async ({ you, page }) => {
    await you.open("#analyse?tiebreak=count");
    await expect
      .poll(() => page.evaluate(async () => (await (await caches.open("ninefold-books")).keys()).length))
      .toBe(1);
  });

  test("the page reloads, plays and analyses offline", async ({ you, page, context }) => {
    await you.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
    await context.setOffline(true);
    await page.reload();
    await you.mark("e5");
    await expect(you.status).toContainText("O played");
    // A search is stopped through a blob URL, which must not look revoked offline.
    await you.follow("Analyse");
    await expect(page.getByRole("region", { name: "Engine" })).toContainText(/(\d{3}K|M) nodes/);
    await you.mark("e5");
    await expect(page.getByRole("region", { name: "Engine" })).toContainText("For O");
  });
});
