// Builds dist/. An argument names the Cargo profile: `npm run build -- quick` takes less time than `release`.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const TARGET = "wasm32-unknown-unknown";
const GENERATED = "src/generated";
/** All that the package loads as it runs is in this one folder, so that it can be copied next to a bundle. */
const ASSETS = "dist/ninefold-assets";

/** A program's output. If it fails, so does the build, after the program's own message. */
function run(program, ...words) {
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 26 };
  const { status, stdout, error } = spawnSync(program, words, options);
  if (error) console.error(`cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(1);
  return stdout;
}

function compile() {
  if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET).trim())) {
    run("rustup", "target", "add", TARGET);
  }
  const flags = ["--profile", process.argv[2] ?? "release", "--target", TARGET];
  const messages = run("cargo", "build", ...flags, "--message-format=json-render-diagnostics");
  const files = messages
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).filenames ?? []);
  return files.findLast((file) => file.endsWith(".wasm"));
}

/** The type of the engine's options, from the library's table of them. */
async function declareOptions() {
  const core = await import(`../${GENERATED}/core.js`);
  core.initSync({ module: readFileSync(`${GENERATED}/core_bg.wasm`) });
  // WebAssembly has no files.
  const options = JSON.parse(core.options()).filter(({ kind }) => kind !== "path");
  const fields = options.map(({ name, kind, choices, min, max, help, value }) => {
    const number = max > Number.MAX_SAFE_INTEGER ? "number | bigint" : "number";
    const type = { combo: choices?.map((choice) => `"${choice}"`).join(" | "), spin: number, check: "boolean" }[kind];
    const range = kind === "spin" && max <= Number.MAX_SAFE_INTEGER ? `, from ${min} to ${max}` : "";
    const key = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    return `  /** ${help}${range}. The default is ${value}. */\n  ${key}?: ${type} | undefined;\n`;
  });
  return `/** The protocol's options. */\nexport interface Options {\n${fields.join("")}}\n`;
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const wasm = compile();
for (const folder of [GENERATED, "dist"]) rmSync(folder, { recursive: true, force: true });
run("cargo", "run", "--package", "ninefold-js-glue", "--", wasm, GENERATED);
writeFileSync(`${GENERATED}/options.ts`, await declareOptions());
mkdirSync("dist/generated", { recursive: true });
for (const file of ["core.js", "core.d.ts"]) copyFileSync(`${GENERATED}/${file}`, `dist/generated/${file}`);
// Each worker is one file that imports no other.
await build({ input: "src/browser-worker.ts", output: { file: `${ASSETS}/browser-worker.js` } });
await build({ input: "src/node-worker.ts", platform: "node", output: { file: `${ASSETS}/node-worker.mjs` } });
copyFileSync(`${GENERATED}/core_bg.wasm`, `${ASSETS}/engine.wasm`);
for (const file of ["draw.book", "count.book"]) copyFileSync(`../../src/book/${file}`, `${ASSETS}/${file}`);
for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${file}`, `dist/${file}`);
process.exitCode = spawnSync("tsc", { stdio: "inherit", shell: true }).status ?? 1;
