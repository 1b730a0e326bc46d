// The entry point in a browser.

import { download, missingAsset } from "./assets.js";
import { install, loaded } from "./platform.js";

export * from "./api.js";

// Bundlers find these files by the form `new URL("…", import.meta.url)`.
const WASM = new URL("./ninefold-assets/engine.wasm", import.meta.url).href;
const WORKER = new URL("./ninefold-assets/browser-worker.js", import.meta.url);
const books = {
  draw: new URL("./ninefold-assets/draw.book", import.meta.url).href,
  count: new URL("./ninefold-assets/count.book", import.meta.url).href,
};

/** A worker's script must be of the page's origin. A blob is, and it may import a script from another. */
const workerScript =
  WORKER.origin === location.origin
    ? WORKER
    : URL.createObjectURL(new Blob([`import ${JSON.stringify(WORKER.href)}`], { type: "text/javascript" }));

function compileNow(): WebAssembly.Module {
  const request = new XMLHttpRequest();
  request.open("GET", WASM, false);
  // A page's synchronous request gives only text. This charset keeps each byte as the low half of a character.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  if (request.status !== 200) throw missingAsset(WASM, `HTTP ${request.status}`);
  return new WebAssembly.Module(Uint8Array.from(request.responseText, (symbol) => symbol.charCodeAt(0)));
}

install(
  {
    compileNow,
    books,
    read: download,
    spawn(onReply) {
      const worker = new Worker(workerScript, { type: "module" });
      worker.onmessage = (event) => onReply(event.data);
      worker.onerror = (event) => onReply({ crash: event.message ?? `its worker did not load from ${WORKER}` });
      return { send: (request) => worker.postMessage(request), keepAlive() {}, terminate: () => worker.terminate() };
    },
    newFlag() {
      // With no type, Firefox would parse it as XML and log an error.
      const handle = URL.createObjectURL(new Blob(["running"], { type: "text/plain" }));
      return { handle, raise: () => URL.revokeObjectURL(handle) };
    },
  },
  // Compiling from the stream would need a content type that not every host sends.
  download(WASM).then((bytes) => WebAssembly.compile(bytes)),
);

await loaded;
