// The worker of an engine in Node.

import { parentPort } from "node:worker_threads";
import { readAsset } from "./node-files.js";
import { serve } from "./serve.js";

const handle = serve({
  send: (reply) => parentPort?.postMessage(reply),
  watch: (flag) => () => Atomics.load(flag as Int32Array, 0) !== 0,
  read: readAsset,
});
parentPort?.on("message", handle);
