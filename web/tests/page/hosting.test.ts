// The site at a host's root, beside other pages, and replaced by a later build.

import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { preview } from "vite";
import { test as base, expect } from "./fixtures";

const test = base.extend<{ folder: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use, info) => {
    cpSync("dist", info.outputPath("site"), { recursive: true });
    await use(info.outputPath("site"));
  },
  baseURL: async ({ folder }, use) => {
    const settings = { appType: "mpa", build: { outDir: folder }, preview: { host: "127.0.0.1", port: 0 } } as const;
    const server = await preview({ configFile: false, ...settings });
    await use(server.resolvedUrls?.local[0]);
    await server.close();
  },
});

/** As a new build does, renames every script, and has the service worker fetch index.html again. */
function deploy(folder: string): void {
  const scripts = readdirSync(join(folder, "assets")).filter((name) => name.endsWith(".js"));
  for (const file of ["index.html", "sw.js", ...scripts.map((name) => join("assets", name))]) {
    const text = readFileSync(join(folder, file), "utf8").replace(/(?<=index\.html",revision:")/, "new");
    writeFileSync(
      join(folder, file),
      scripts.reduce((text, name) => text.replaceAll(name, `new-${name}`), text),
    );
  }
  for (const name of scripts) renameSync(join(folder, "assets", name), join(folder, "assets", `new-${name}`));
}

for (const serviceWorkers of ["allow", "block"] as const) {
  test.describe(`with service workers on "${serviceWorkers}"`, () => {
    test.use({ serviceWorkers });

    test("an open page offers to reload into a new build, and keeps its game", async ({ you, page, folder }) => {
      await you.open();
      if (serviceWorkers === "allow") await page.waitForFunction(() => navigator.serviceWorker.controller);
      await you.mark("e5");
      await expect(you.status).toContainText("O played");
      await expect(you.alert).toBeEmpty();
      deploy(folder);
      await page.evaluate(() => dispatchEvent(new Event("focus")));
      await expect(you.alert).toContainText("new version");
      await you.button("Reload").click();
      await expect(page.locator("script[type=module]")).toHaveAttribute("src", /new-/);
      await expect(you.cell("e5")).toHaveAccessibleName(/^e5, X/);
      await expect(you.alert).toBeEmpty();
    });
  });
}

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("the page leaves the host's other pages alone", async ({ you, page, folder }) => {
    mkdirSync(join(folder, "blog"));
    writeFileSync(join(folder, "blog/index.html"), "<h1>A blog</h1>");
    await you.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    for (const address of ["blog/", "blog/index.html"]) {
      await page.goto(address);
      await expect(page.getByRole("heading")).toHaveText("A blog");
    }
    expect((await page.goto("missing").catch(() => undefined))?.ok() ?? false).toBe(false);
  });
});
