// The entry point in a browser.

import { install } from "./platform.js";

export * from "./api.js";

// Bundlers find the two files by the form `new URL("…", import.meta.url)`.
const response = await fetch(new URL("./generated/core_bg.wasm", import.meta.url));
if (!response.ok) throw new Error(`cannot load the engine from ${response.url}: HTTP ${response.status}`);

await install({
  // Compiling from the stream would need a content type that not every host sends.
  module: await WebAssembly.compile(await response.arrayBuffer()),
  spawn(onReply) {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => onReply(event.data);
    worker.onerror = (event) => onReply({ crash: event.message ?? "its worker's script did not load" });
    return { send: (request) => worker.postMessage(request), keepAlive() {}, terminate: () => worker.terminate() };
  },
  newFlag() {
    // With no type, Firefox would parse it as XML and log an error.
    const handle = URL.createObjectURL(new Blob(["running"], { type: "text/plain" }));
    return { handle, raise: () => URL.revokeObjectURL(handle) };
  },
});
