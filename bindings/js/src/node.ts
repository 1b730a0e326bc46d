// The entry point in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { install } from "./platform.js";

export * from "./api.js";

await install({
  module: await WebAssembly.compile(await readFile(new URL("./generated/core_bg.wasm", import.meta.url))),
  spawn(onReply) {
    // Some of the parent's flags, such as --input-type, would keep a worker from starting.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", onReply).on("error", (cause) => onReply({ crash: String(cause) }));
    return {
      send: (request) => worker.postMessage(request),
      keepAlive: (needed) => (needed ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },
  newFlag() {
    const handle = new Int32Array(new SharedArrayBuffer(4));
    return { handle, raise: () => void Atomics.store(handle, 0, 1) };
  },
});
