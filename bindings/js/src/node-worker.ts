// The worker of an engine in Node.

import { parentPort } from "node:worker_threads";
import { serve } from "./serve.js";

const handle = serve(
  (reply) => parentPort?.postMessage(reply),
  (flag) => () => Atomics.load(flag as Int32Array, 0) !== 0,
);
parentPort?.on("message", handle);
