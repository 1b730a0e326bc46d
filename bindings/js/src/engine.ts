import { Channel } from "./channel.js";
import { DISPOSE } from "./dispose.js";
import { type Game, toJson } from "./game.js";
import type { Options } from "./generated/options.js";
import { describe, expectObject, toArguments } from "./json.js";
import { codeOf, moveName, type Position } from "./position.js";
import type { Evaluation, Move, Report, Review } from "./types.js";

/** The protocol's limits. The first one reached ends a search. Times are whole milliseconds, and X is p1. */
export interface Limits {
  nodes?: number | bigint | undefined;
  depth?: number | undefined;
  movetime?: number | undefined;
  p1time?: number | undefined;
  p2time?: number | undefined;
  p1inc?: number | undefined;
  p2inc?: number | undefined;
  movestogo?: number | undefined;
}

export interface SearchOptions extends Limits {
  /** Searches until `signal`, or until nothing is left to search. So does a search with no limit. Both need one. */
  infinite?: boolean | undefined;
  /** Chooses among these moves only. */
  searchmoves?: readonly (Move | number)[] | undefined;
  /** Ends the search, which then resolves with its best move so far. */
  signal?: AbortSignal | undefined;
  /** Is given each report as it comes, the final one last. If it throws, the search ends and rejects. */
  onInfo?: ((report: Report) => void) | undefined;
}

export interface ReviewOptions extends Limits {
  /** Ends the review, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Is told how many of the game's moves have been judged. */
  onProgress?: ((judged: number, total: number) => void) | undefined;
}

/** Ends the worker of an engine that was dropped without `close`. */
const dropped = new FinalizationRegistry<Channel>((channel) => channel.abandon());

/** Enough that a few dropped engines make the garbage collector run. */
const PRESSURE_BYTES = 32 * 2 ** 20;

/**
 * An engine in a worker of its own. Calls run in the order made.
 *
 * It keeps its table or tree from one search to the next, also after an abort.
 *
 * A position that names no tiebreak is played under the engine's. If both name one, and the two differ, the call
 * rejects. So does a position of another game than the one that the engine was given.
 */
export class Engine {
  readonly #channel: Channel;
  /**
   * The garbage collector cannot see a worker's memory, so it would let hundreds of dropped engines pile up. It does
   * count this buffer, which is never touched and so takes no real memory.
   */
  // biome-ignore lint/correctness/noUnusedPrivateClassMembers: it only has to exist.
  #pressure: ArrayBuffer | undefined = new ArrayBuffer(PRESSURE_BYTES);

  private constructor(channel: Channel) {
    if (!(channel instanceof Channel)) throw new TypeError("an engine is made by `await Engine.create(options)`");
    this.#channel = channel;
    dropped.register(this, channel);
  }

  /** Starts an engine. It searches on one thread, whatever `threads` is. */
  static async create(options: Options = {}): Promise<Engine> {
    return new Engine(await Channel.open(toArguments(options)));
  }

  /** Changes some options. If one is refused, none changes. */
  async configure(options: Options): Promise<void> {
    await this.#channel.call({ method: "configure", options: toArguments(options) });
  }

  /** Uses the network in the bytes of a network file, in place of the embedded one. */
  async setNetwork(bytes: Uint8Array): Promise<void> {
    if (!(bytes instanceof Uint8Array)) throw new TypeError(`a network is a Uint8Array, not ${describe(bytes)}`);
    await this.#channel.call({ method: "setNetwork", bytes });
  }

  /** Uses the bytes of a book file or of a certificate for `ownBook`, in place of the shipped book. */
  async setBook(bytes: Uint8Array): Promise<void> {
    if (!(bytes instanceof Uint8Array)) throw new TypeError(`a book is a Uint8Array, not ${describe(bytes)}`);
    await this.#channel.call({ method: "setBook", bytes });
  }

  /** Forgets all that searches have learned, so that the next one gives what a new engine's would. */
  async newGame(): Promise<void> {
    await this.#channel.call({ method: "newGame" });
  }

  /** Searches a position. */
  async search(position: Position, options: SearchOptions = {}): Promise<Report> {
    const { signal, onInfo, searchmoves, ...others } = expectObject(options);
    const limits = toArguments({ ...others, searchmoves: searchmoves && Array.from(searchmoves, moveName).join(" ") });
    return this.#channel.call({ method: "search", position: codeOf(position), limits }, { signal, onProgress: onInfo });
  }

  /** As `search`, for the exact value. The report's `solution` is "unknown" if a limit or the signal comes first. */
  async solve(position: Position, options: SearchOptions = {}): Promise<Report> {
    const solving = { solve: true, ...expectObject(options) };
    return this.search(position, solving);
  }

  /**
   * Judges each move of a game, as `ninefold review` does. The limits are for each of its searches.
   *
   * Text is read with the engine's `game` and `tiebreak`, if it was given any.
   */
  async review(game: Game | string, options: ReviewOptions = {}): Promise<Review> {
    const { signal, onProgress, ...limits } = expectObject(options);
    try {
      const [start, contents] = typeof game === "string" ? [undefined, game] : toJson(game);
      return await this.#channel.call<Review, [number, number]>(
        { method: "review", start, game: contents, limits: toArguments(limits) },
        { signal, onProgress: onProgress && ((counts) => onProgress(...counts)) },
      );
    } catch (cause) {
      throw signal?.aborted ? signal.reason : cause;
    }
  }

  /** The network's value and policy, with no search: null in a finished game and in the classic game. */
  async evaluate(position: Position): Promise<Evaluation | null> {
    return this.#channel.call({ method: "evaluate", position: codeOf(position) });
  }

  /** Runs the searches of `ninefold bench`, and gives their nodes, which are its signature, and their milliseconds. */
  async bench(): Promise<{ nodes: number; time: number }> {
    return this.#channel.call({ method: "bench" });
  }

  /** Ends the worker. Calls that are under way or made later reject. */
  close(): void {
    this.#channel.close();
    this.#pressure = undefined;
  }

  /** Allows `using engine = await Engine.create()`. */
  [DISPOSE](): void {
    this.close();
  }
}
