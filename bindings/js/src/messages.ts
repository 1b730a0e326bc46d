// What an engine and its worker say to each other. Games, options, limits and results are JSON.

import type { Tiebreak } from "./types.js";

/** Where the shipped book of each tiebreak is. */
export type BookUrls = Record<Tiebreak, string>;

/** What a worker reads to learn of an abort while it is busy: shared memory in Node, a blob's URL in a browser. */
export type FlagHandle = Int32Array | string;

export type Call =
  | { method: "start"; module: WebAssembly.Module; books: BookUrls; options: string }
  | { method: "configure"; options: string }
  | { method: "setNetwork"; bytes: Uint8Array }
  | { method: "setBook"; bytes: Uint8Array }
  | { method: "newGame" }
  | { method: "search"; position: string; limits: string }
  | { method: "review"; start: string | undefined; game: string; limits: string }
  | { method: "evaluate"; position: string }
  | { method: "bench" };

export interface Request {
  call: Call;
  /** Whether the caller wants `progress`. */
  watched: boolean;
  flag: FlagHandle | undefined;
  /** Whether the caller can end the call, other than by closing the engine. */
  abortable: boolean;
}

/** A worker answers its requests in order, each with any `progress` and then one of the others. */
export type Reply = { progress: string } | { result: string } | { error: string } | { crash: string };
