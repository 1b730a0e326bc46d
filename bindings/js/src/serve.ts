// The worker's side of an engine, on any platform.

import { bench, initSync, Session } from "./generated/core.js";
import type { BookUrls, FlagHandle, Reply, Request } from "./messages.js";
import type { Tiebreak } from "./types.js";

/** What differs between the workers of a browser and of Node. */
export interface Host {
  send(reply: Reply): void;
  /** Gives the function that says whether a flag is raised. */
  watch(flag: FlagHandle): () => boolean;
  read(url: string): Promise<Uint8Array>;
}

/** Gives the handler of a worker's requests. */
export function serve({ send, watch, read }: Host): (request: Request) => void {
  let session: Session;
  let books: BookUrls;

  async function loadBookFor(position: string): Promise<void> {
    const tiebreak = session.choose_book(position) as Tiebreak | undefined;
    if (tiebreak === undefined) return;
    // As a plain Error, a failed download refuses this search and leaves the engine usable.
    const bytes = await read(books[tiebreak]).catch((cause) => Promise.reject(new Error(cause.message)));
    session.add_shipped_book(bytes);
    session.choose_book(position);
  }

  async function answer({ call, watched, flag, abortable }: Request): Promise<string | undefined> {
    const caller = {
      isAborted: flag === undefined ? () => false : watch(flag),
      progress: (progress: string) => watched && send({ progress }),
    };
    switch (call.method) {
      case "start":
        initSync({ module: call.module });
        books = call.books;
        session = new Session(call.options);
        // This flag is not raised, so it only seems so where the worker cannot read flags.
        return JSON.stringify(!caller.isAborted());
      case "configure":
        return void session.configure(call.options);
      case "setNetwork":
        return void session.set_network(call.bytes);
      case "setBook":
        return void session.set_book(call.bytes);
      case "newGame":
        return void session.new_game();
      case "search":
        await loadBookFor(call.position);
        return session.search(call.position, call.limits, abortable, caller);
      case "review":
        return session.review(call.game, call.isText, call.limits, caller);
      case "evaluate":
        return session.evaluate(call.position);
      case "bench":
        return bench();
    }
  }

  async function reply(request: Request): Promise<void> {
    try {
      send({ result: (await answer(request)) ?? "null" });
    } catch (cause) {
      // A refusal is a plain Error. After anything else, such as a trap, the module's state is unknown.
      const isRefusal = cause instanceof Error && cause.constructor === Error;
      send(isRefusal ? { error: cause.message } : { crash: String(cause) });
    }
  }

  let queue = Promise.resolve();
  return (request) => {
    queue = queue.then(() => reply(request));
  };
}
