// The worker's side of an engine, on any platform.

import { bench, initSync, Session } from "./generated/core.js";
import type { FlagHandle, Reply, Request } from "./messages.js";

/** Gives the handler of a worker's requests. `watch` gives the function that says whether a flag is raised. */
export function serve(send: (reply: Reply) => void, watch: (flag: FlagHandle) => () => boolean) {
  let session: Session;

  function answer({ call, watched, flag, abortable }: Request): string | undefined {
    const caller = {
      isAborted: flag === undefined ? () => false : watch(flag),
      progress: (progress: string) => watched && send({ progress }),
    };
    switch (call.method) {
      case "start":
        initSync({ module: call.module });
        session = new Session(call.options);
        // This flag is not raised, so it only seems so where the worker cannot read flags.
        return JSON.stringify(!caller.isAborted());
      case "configure":
        return void session.configure(call.options);
      case "setNetwork":
        return void session.set_network(call.bytes);
      case "newGame":
        return void session.new_game();
      case "search":
        return session.search(call.position, call.limits, abortable, caller);
      case "review":
        return session.review(call.start, call.moves, call.limits, caller);
      case "evaluate":
        return session.evaluate(call.position);
      case "bench":
        return bench();
    }
  }

  return (request: Request): void => {
    try {
      send({ result: answer(request) ?? "null" });
    } catch (cause) {
      // A refusal is a plain Error. After anything else, such as a trap, the module's state is unknown.
      const isRefusal = cause instanceof Error && cause.constructor === Error;
      send(isRefusal ? { error: cause.message } : { crash: String(cause) });
    }
  };
}
