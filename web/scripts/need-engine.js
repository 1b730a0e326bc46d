// Builds the JavaScript package, unless its build is newer than all that it is made from.

import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const SOURCES = ["Cargo.lock", "src", "bindings/shared", "bindings/js/rust", "bindings/js/src"];

/** When a file, or the newest in a folder, was last changed: 0 if there is none. */
function changedAt(path) {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return stat?.mtimeMs ?? 0;
  return Math.max(0, ...readdirSync(path).map((name) => changedAt(join(path, name))));
}

const builtAt = changedAt(join(root, "bindings/js/dist/browser.js"));
if (SOURCES.some((source) => changedAt(join(root, source)) > builtAt)) {
  const options = { cwd: join(root, "bindings/js"), stdio: "inherit", shell: true };
  process.exitCode = spawnSync("npm run build", options).status ?? 1;
}
