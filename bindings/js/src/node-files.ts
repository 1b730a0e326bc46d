import { readFile } from "node:fs/promises";
import { missingAsset } from "./assets.js";

/** The bytes of one of the package's files. */
export function readAsset(url: string): Promise<Uint8Array> {
  return readFile(new URL(url)).catch((cause) => Promise.reject(missingAsset(url, cause)));
}
