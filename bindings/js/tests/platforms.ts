// Runs a function on the package, in Node or in a page of Chromium.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import * as ninefold from "ninefold";
import { type Browser, chromium, type Page } from "playwright-core";

/** The function goes to a page as text, so it can use only its arguments. */
export type Run = <Result, Input = undefined>(
  work: (library: typeof ninefold, input: Input) => Result | Promise<Result>,
  input?: Input,
) => Promise<Result>;

export const inNode: Run = async (work, input) => work(ninefold, input as never);

/** Opens a page that sets `globalThis.ninefold`. */
export async function inPage(page: Page, url: string): Promise<Run> {
  await page.goto(url);
  await page.waitForFunction(() => "ninefold" in globalThis, undefined, { polling: 5, timeout: 120_000 });
  return (work, input) => page.evaluate(`(${work})(ninefold, ${JSON.stringify(input)})`);
}

/** Starts the Chromium in $CHROMIUM or on PATH. */
export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("no chromium is on PATH: install it, or set CHROMIUM");
  return chromium.launch({ executablePath });
}

/** A static host that knows nothing of WebAssembly, and sends no headers but these. It ends with the process. */
export async function host(folder: string, headers: Record<string, string> = {}): Promise<string> {
  const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer(async (request, response) => {
    const path = join(folder, new URL(request.url ?? "", "http://localhost").pathname);
    const body = await readFile(path).catch(() => undefined);
    const type = types[extname(path)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type, ...headers }).end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function inRepository(path: string): Buffer {
  return readFileSync(join(process.env.NINEFOLD_REPOSITORY ?? "", path));
}

/** The bytes that a host sends for a folder's files, other than the books, which are fetched only on demand. */
export function gzippedSize(folder: string): number {
  const files = readdirSync(folder).filter((file) => extname(file) !== ".book");
  return files.reduce((total, file) => total + gzipSync(readFileSync(join(folder, file))).length, 0);
}
