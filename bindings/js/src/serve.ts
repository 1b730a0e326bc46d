// The worker's side of an engine, on any platform.

import { Book, bench, initSync, Session } from "./generated/core.js";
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
  let urls: BookUrls;
  let hasGivenBook = false;
  const shipped: Partial<Record<Tiebreak, Book>> = {};

  /** Gives the engine the shipped book for this position, if it plays from that. */
  async function chooseBook(position: string): Promise<void> {
    const tiebreak = session.book_needed(position) as Tiebreak | undefined;
    if (!tiebreak || hasGivenBook) return;
    // As a plain Error, a failed download refuses this search and leaves the engine usable.
    shipped[tiebreak] ??= new Book(
      await read(urls[tiebreak]).catch((cause) => Promise.reject(new Error(cause.message))),
    );
    session.set_shipped_book(shipped[tiebreak]);
  }

  async function answer({ call, watched, flag, abortable }: Request): Promise<string | undefined> {
    const caller = {
      isAborted: flag === undefined ? () => false : watch(flag),
      progress: (progress: string) => watched && send({ progress }),
    };
    switch (call.method) {
      case "start":
        initSync({ module: call.module });
        urls = call.books;
        session = new Session(call.options);
        // This flag is not raised, so it only seems so where the worker cannot read flags.
        return JSON.stringify(!caller.isAborted());
      case "configure":
        return void session.configure(call.options);
      case "setNetwork":
        return void session.set_network(call.bytes);
      case "setBook":
        session.set_given_book(call.bytes);
        hasGivenBook = true;
        return;
      case "newGame":
        return void session.new_game();
      case "search":
        await chooseBook(call.position);
        return session.search(call.position, call.limits, abortable, caller);
      case "review":
        return session.review(call.start, call.game, call.limits, caller);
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
