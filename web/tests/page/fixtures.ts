import { execFileSync } from "node:child_process";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { preview } from "vite";

export { expect };

/** The page as a player meets it. */
export class Visitor {
  readonly page: Page;
  readonly status: Locator;
  readonly alert: Locator;

  constructor(page: Page) {
    this.page = page;
    this.status = page.locator(".head").getByRole("status");
    this.alert = page.locator(".notices");
  }

  async open(link = ""): Promise<void> {
    await this.page.goto(`./${link}`);
    await expect(this.page.getByRole("navigation")).toBeVisible();
  }

  /** Puts records in the storage, before the page has ever run. */
  async store(...records: [string, string][]): Promise<void> {
    await this.page.goto("./icon.svg");
    await this.page.evaluate((records) => records.map((record) => localStorage.setItem(...record)), records);
  }

  cell(name: string): Locator {
    return this.page.locator(`[data-cell="${name}"]`);
  }

  plates(kind: string): Promise<number[]> {
    return this.page
      .locator(`.plate.${kind}`)
      .evaluateAll((plates) => plates.map((plate) => Number(plate.dataset.board)));
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async follow(name: string): Promise<void> {
    await this.page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  }

  /** Each move waits until its cell can be marked. */
  async mark(...names: string[]): Promise<void> {
    for (const name of names) await this.cell(name).click();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.press("ControlOrMeta+v");
  }
}

/** Serves dist/ from a folder below the host's root. Every test fails on an uncaught error or a request elsewhere. */
export const test = base.extend<{ you: Visitor }, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await preview({ configFile: false, base: "/folder/", preview: { host: "127.0.0.1", port: 0 } });
      await use(server.resolvedUrls?.local[0] ?? "");
      await server.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site),
  launchOptions: { executablePath: process.env.CHROMIUM ?? chromiumOnPath() },
  permissions: ["clipboard-read", "clipboard-write"],
  you: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("request", (request) => {
      const isOwn = request
        .url()
        .replace(/^blob:/, "")
        .startsWith(new URL(baseURL ?? "").origin);
      if (!isOwn || request.method() !== "GET") faults.push(`${request.method()} ${request.url()}`);
    });
    await use(new Visitor(page));
    expect(faults).toEqual([]);
  },
});

export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

function chromiumOnPath(): string {
  const find = "command -v chromium || command -v chromium-browser || ! echo 'install chromium, or set CHROMIUM' >&2";
  return execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim();
}
