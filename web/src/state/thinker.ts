// The page's one engine, and the jobs that take turns on it.

import { effect, signal, untracked } from "@preact/signals";
import type { Engine, Game, Options, Position, Report, Review, ReviewOptions, SearchOptions } from "ninefold";
import { messageOf } from "./notices";

const FULL_STRENGTH: Options = { level: "expert", skill: 20, multipv: 1, seed: 0 };
/** A `multipv` that gives a line for every move. */
export const EVERY_MOVE = 81;

export type Job = (task: Task) => Promise<void>;

export class Thinker {
  /** Why the engine cannot think, if it cannot. */
  readonly failure = signal<string | undefined>(undefined);
  readonly #create: () => Promise<Engine>;
  readonly #engine;

  constructor(create: () => Promise<Engine>) {
    this.#create = create;
    this.#engine = signal(this.#start());
  }

  /** Runs the job that `plan` gives. When a signal that `plan` read changes, it ends that job and plans again. */
  follow(plan: () => Job | undefined): () => void {
    return effect(() => {
      const controller = new AbortController();
      const [task, job] = [new Task(this.#engine.value, controller.signal), plan()];
      untracked(() => job?.(task))?.catch((cause) => controller.signal.aborted || this.#fail(cause));
      return () => controller.abort();
    });
  }

  /** Starts another engine, and the jobs again. */
  restart(): void {
    this.close();
    this.failure.value = undefined;
    this.#engine.value = this.#start();
  }

  close(): void {
    Promise.allSettled([this.#engine.peek().then((engine) => engine.close())]);
  }

  #start(): Promise<Engine> {
    const engine = this.#create();
    engine.catch((cause) => this.#fail(cause));
    return engine;
  }

  #fail(cause: unknown): void {
    this.failure.value = messageOf(cause);
  }
}

/** The engine as one job sees it. Once the job is ended, every call throws and no callback comes. */
export class Task {
  readonly #engine: Promise<Engine>;
  readonly #signal: AbortSignal;

  constructor(engine: Promise<Engine>, signal: AbortSignal) {
    this.#engine = engine;
    this.#signal = signal;
  }

  search(position: Position, limits: SearchOptions, options: Options = {}): Promise<Report> {
    const onInfo = limits.onInfo && ((report: Report) => this.#signal.aborted || limits.onInfo?.(report));
    return this.#run(options, (engine, signal) => engine.search(position, { ...limits, onInfo, signal }));
  }

  solve(position: Position, limits: SearchOptions = {}, options: Options = {}): Promise<Report> {
    return this.#run(options, (engine, signal) => engine.solve(position, { ...limits, signal }));
  }

  review(game: Game, limits: ReviewOptions): Promise<Review> {
    const onProgress = (judged: number, total: number) => this.#signal.aborted || limits.onProgress?.(judged, total);
    return this.#run({}, (engine, signal) => engine.review(game, { ...limits, onProgress, signal }));
  }

  /** Forgets earlier searches. */
  forget(): Promise<void> {
    return this.#run({}, (engine) => engine.newGame());
  }

  async pause(milliseconds: number): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    this.#signal.throwIfAborted();
  }

  async #run<T>(options: Options, call: (engine: Engine, signal: AbortSignal) => Promise<T>): Promise<T> {
    const engine = await this.#engine;
    this.#signal.throwIfAborted();
    // Both are queued at once, so that no other job's options come between them.
    const [, result] = await Promise.all([
      engine.configure({ ...FULL_STRENGTH, ...options }),
      call(engine, this.#signal),
    ]);
    this.#signal.throwIfAborted();
    return result;
  }
}
