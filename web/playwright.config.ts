import { defineConfig } from "@playwright/test";

export default defineConfig({
  // The limits are generous, as no test measures speed.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  workers: 1,
  reporter: "list",
  projects: [
    { name: "state", testDir: "tests/state" },
    { name: "page", testDir: "tests/page", use: { serviceWorkers: "block", reducedMotion: "reduce" } },
    { name: "review", testDir: "tests/review" },
  ],
});
