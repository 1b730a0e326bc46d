// The files that the package loads as it runs, which a bundler may have left behind.

/** An error that says how to bring a missing file back. */
export function missingAsset(what: string, cause: unknown): Error {
  const remedy =
    "If ninefold was bundled, mark it as external, or bundle it as an ES module and copy the folder " +
    "node_modules/ninefold/dist/ninefold-assets next to the bundle";
  return new Error(`cannot load ${what}: ${cause instanceof Error ? cause.message : cause}. ${remedy}`, { cause });
}

export async function download(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw missingAsset(url, `HTTP ${response.status}`);
  // Many hosts answer for a missing file with their front page.
  if (response.headers.get("content-type")?.startsWith("text/html")) throw missingAsset(url, "the host sent a page");
  return new Uint8Array(await response.arrayBuffer());
}
