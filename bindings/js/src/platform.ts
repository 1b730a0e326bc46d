// What the package needs of a browser or of Node. The entry point of each supplies it.

import init from "./generated/core.js";
import type { FlagHandle, Reply, Request } from "./messages.js";

export interface Platform {
  module: WebAssembly.Module;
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

/** Sets the platform, and starts the module in this thread too, for positions. */
export async function install(chosen: Platform): Promise<void> {
  platform = chosen;
  await init({ module_or_path: chosen.module });
}
