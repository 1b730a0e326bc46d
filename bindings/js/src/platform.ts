// What the package needs of a browser or of Node. The entry point of each supplies it.

import init, * as core from "./generated/core.js";
import type { BookUrls, FlagHandle, Reply, Request } from "./messages.js";

export interface Platform {
  /** The compiled WebAssembly, for a caller that cannot wait. */
  compileNow(): WebAssembly.Module;
  books: BookUrls;
  read(url: string): Promise<Uint8Array>;
  spawn(onReply: (reply: Reply) => void): Thread;
  newFlag(): Flag;
}

export interface Thread {
  send(request: Request): void;
  /** Whether the thread keeps the process running. */
  keepAlive(needed: boolean): void;
  terminate(): void;
}

/** A signal that reaches a busy worker. Raising it also frees it. */
export interface Flag {
  handle: FlagHandle;
  raise(): void;
}

export let platform: Platform;
/** Resolves to the compiled WebAssembly once it also runs in this thread. */
export let loaded: Promise<WebAssembly.Module>;
let isRunning = false;

/** Sets the platform, and starts the WebAssembly in this thread, for positions. */
export function install(chosen: Platform, compiled: WebAssembly.Module | Promise<WebAssembly.Module>): void {
  platform = chosen;
  if (compiled instanceof WebAssembly.Module) start(compiled);
  loaded = Promise.resolve(compiled).then(async (module) => {
    await init({ module_or_path: module });
    isRunning = true;
    return module;
  });
}

/**
 * The WebAssembly's functions.
 *
 * Safari before 27 lets a second importer run while the first import still awaits (WebKit bug 242740). Only then is
 * the WebAssembly not running yet, and has to be loaded on the spot.
 */
export function wasm(): typeof core {
  if (!isRunning) start(platform.compileNow());
  return core;
}

function start(module: WebAssembly.Module): void {
  core.initSync({ module });
  isRunning = true;
}
