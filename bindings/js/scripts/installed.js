// Packs dist/, installs the archive in a copy of tests/ outside the checkout, type-checks that, and runs Node there
// with this script's arguments.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const source = fileURLToPath(new URL("..", import.meta.url));
const repository = join(source, "../..");
const tools = join(repository, "node_modules");
const project = mkdtempSync(join(tmpdir(), "ninefold-"));
const options = { cwd: project, stdio: "inherit", env: { ...process.env, NINEFOLD_REPOSITORY: repository } };
const npm = (...words) =>
  execFileSync(process.execPath, [process.env.npm_execpath, "--silent", ...words], { cwd: project, encoding: "utf8" });
const node = (...words) => spawnSync(process.execPath, words, options).status ?? 1;

try {
  cpSync(join(source, "tests"), project, { recursive: true });
  npm("install", "--offline", "--no-audit", `./${npm("pack", source).trim()}`);
  for (const tool of ["@types", "playwright-core", "rolldown", "vite"]) {
    symlinkSync(join(tools, tool), join(project, "node_modules", tool), "junction");
  }
  process.exitCode = node(join(tools, "typescript/bin/tsc")) || node(...process.argv.slice(2));
} finally {
  rmSync(project, { recursive: true });
}
