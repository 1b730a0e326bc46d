// Calls to a worker, as promises.

import { fromJson } from "./json.js";
import type { Call, Reply } from "./messages.js";
import { type Flag, loaded, platform } from "./platform.js";

export interface Watch<Progress> {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

interface Pending {
  progress(json: string): void;
  resolve(json: string): void;
  reject(cause: Error): void;
}

export class Channel {
  readonly #thread = platform.spawn((reply) => this.#receive(reply));
  /** The calls not yet answered, oldest first. */
  readonly #pending: Pending[] = [];
  #closed: Error | undefined;
  #readsFlags = true;
  #isAbandoned = false;

  static async open(options: string): Promise<Channel> {
    const module = await loaded;
    const channel = new Channel();
    try {
      channel.#readsFlags = await channel.call({ method: "start", module, books: platform.books, options }, {});
      return channel;
    } catch (cause) {
      channel.close();
      throw cause;
    }
  }

  /** A call with `watch` gets a flag, by which its signal, a failing callback or `close` stops the worker. */
  async call<Result, Progress = never>(call: Call, watch?: Watch<Progress>): Promise<Result> {
    const { signal, onProgress } = watch ?? {};
    if (this.#closed) throw this.#closed;
    if (signal && !this.#readsFlags) {
      throw new Error("a signal cannot reach the worker: the Content-Security-Policy must allow connect-src blob:");
    }
    const flag: Flag | undefined = watch && this.#readsFlags ? platform.newFlag() : undefined;
    const stop = () => flag?.raise();
    try {
      signal?.addEventListener("abort", stop);
      if (signal?.aborted) stop();
      return await new Promise<Result>((resolve, reject) => {
        let listener = onProgress;
        const progress = (json: string) => {
          try {
            listener?.(fromJson(json));
          } catch (cause) {
            listener = undefined;
            reject(cause);
          }
        };
        this.#thread.send({ call, watched: Boolean(listener), flag: flag?.handle, abortable: Boolean(signal) });
        this.#pending.push({ progress, resolve: (json) => resolve(fromJson(json)), reject });
        this.#thread.keepAlive(true);
      });
    } finally {
      stop();
      signal?.removeEventListener?.("abort", stop);
    }
  }

  close(cause = new Error("the engine is closed")): void {
    this.#closed ??= cause;
    this.#thread.terminate();
    for (const call of this.#pending.splice(0)) call.reject(cause);
  }

  /** Closes the channel once its calls have been answered. */
  abandon(): void {
    this.#isAbandoned = true;
    if (this.#pending.length === 0) this.close();
  }

  #receive(reply: Reply): void {
    if ("crash" in reply) this.close(new Error(`the engine has failed: ${reply.crash}`));
    else if ("progress" in reply) this.#pending[0]?.progress(reply.progress);
    else if ("result" in reply) this.#pending.shift()?.resolve(reply.result);
    else this.#pending.shift()?.reject(new Error(reply.error));
    if (this.#pending.length > 0) return;
    if (this.#isAbandoned) this.close();
    else this.#thread.keepAlive(false);
  }
}
