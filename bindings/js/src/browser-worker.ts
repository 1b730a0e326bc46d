// The worker of an engine in a browser.

import { download } from "./assets.js";
import type { FlagHandle } from "./messages.js";
import { serve } from "./serve.js";

/** Checking a flag takes about a millisecond, so checks are this many milliseconds apart. */
const POLL_MS = 40;

/**
 * A busy worker gets no messages, and shared memory needs headers that a static host does not send. But it can ask,
 * at once and without the network, whether a blob's URL still exists. So a flag is such a URL, raised by revoking it.
 */
function watch(flag: FlagHandle): () => boolean {
  let [raised, due] = [false, 0];
  return () => {
    if (!raised && performance.now() >= due) {
      raised = !exists(flag as string);
      due = performance.now() + POLL_MS;
    }
    return raised;
  };
}

function exists(url: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

const handle = serve({ send: (reply) => postMessage(reply), watch, read: download });
addEventListener("message", (event) => handle(event.data));
