// The entry point in Node. It has no top-level await, so that `require` can load it too.

import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { missingAsset } from "./assets.js";
import { readAsset } from "./node-files.js";
import { install, type Thread } from "./platform.js";

export * from "./api.js";

function compileNow(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(readFileSync(new URL("./ninefold-assets/engine.wasm", import.meta.url)));
  } catch (cause) {
    throw missingAsset("ninefold's WebAssembly", cause);
  }
}

const compiled = compileNow();

install(
  {
    compileNow,
    books: {
      draw: new URL("./ninefold-assets/draw.book", import.meta.url).href,
      count: new URL("./ninefold-assets/count.book", import.meta.url).href,
    },
    read: readAsset,
    spawn(onReply): Thread {
      // Some of the parent's flags, such as --input-type, would keep a worker from starting.
      const worker = new Worker(new URL("./ninefold-assets/node-worker.mjs", import.meta.url), { execArgv: [] });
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
  },
  compiled,
);
