// The review of one game.

import { batch, computed, signal } from "@preact/signals";
import type { Review as Findings, Game, Side } from "ninefold";
import { fromQuery, gameQuery, toQuery } from "./query";
import { isError, type Progress, Retry } from "./retry";
import { played } from "./round";
import { edited, isSameGame, type Study } from "./study";
import type { Job } from "./thinker";
import { type Path, sharedLength } from "./tree";

/** For each search. The deep review is that of `ninefold review`. */
const NODES = { quick: 20_000, deep: 100_000 };

/** A line that the board shows in place of the game: an error's refutation, or the better move's line. */
export interface Sideline {
  kind: "refutation" | "better";
  /** The game's moves before it. */
  before: Path;
  moves: Path;
  /** How many of `moves` are on the board. */
  shown: number;
}

export class Review {
  /** The game, whatever move is shown. Only its main line is reviewed. */
  readonly #game = signal<Game | undefined>(undefined);
  /** The retry that the link asked for. It starts once there are findings. */
  readonly #asked = signal<Progress | undefined>(undefined);
  readonly #ply = signal(0);
  readonly #found = signal<{ findings: Findings; nodes: number } | undefined>(undefined);
  readonly #nodes = signal(NODES.quick);

  /** How many moves the review under way has judged. */
  readonly judged = signal(0);
  readonly retry = computed(() => {
    const [game, found, asked] = [this.#game.value, this.#found.value, this.#asked.value];
    if (!game || !found || !asked) return undefined;
    return new Retry(game, found.findings.moves, found.nodes, asked);
  });
  readonly moves = computed(() => this.#game.value?.moves ?? []);
  readonly study = computed(() => {
    const game = this.#game.value;
    return game && { game, path: game.moves.slice(0, this.#ply.value) };
  });
  /** What there is to say about the last move shown. */
  readonly note = computed(() => this.findings.value?.moves[this.#ply.value - 1]);
  /** The lines that the move shown has, if it is an error. */
  readonly sidelines = computed((): Sideline[] => {
    const [note, moves] = [this.note.value, this.moves.value];
    if (!note || !isError(note)) return [];
    const lines: Sideline[] = [
      { kind: "refutation", before: moves.slice(0, note.ply), moves: note.refutation, shown: 0 },
      { kind: "better", before: moves.slice(0, note.ply - 1), moves: note.pv, shown: 0 },
    ];
    return lines.filter((line) => line.moves.length > 0);
  });
  readonly sideline = signal<Sideline | undefined>(undefined);
  /** The study with any sideline added to it, at the position that the board shows. */
  readonly shown = computed((): Study | undefined => {
    const [study, line] = [this.study.value, this.sideline.value];
    if (!study || !line) return study;
    const path = [...line.before, ...line.moves.slice(0, line.shown)];
    return edited(study, path, (game) => game.add([...line.before, ...line.moves]));
  });
  readonly query = computed(() => this.queryWith(this.retry.value?.progress.value ?? this.#asked.value));
  readonly position = computed(() => this.shown.value && played(this.shown.value.game.start, this.shown.value.path));
  readonly findings = computed(() => this.#found.value?.findings);
  readonly isRunning = computed(() => this.#found.value?.nodes !== this.#nodes.value);
  readonly canDeepen = computed(() => this.#nodes.value !== NODES.deep);

  /** The game under review keeps its findings. */
  open(query: URLSearchParams): void {
    const study = query.size ? fromQuery(query) : undefined;
    if (study?.game.moves.length === 0) throw new Error("a review needs a game with moves");
    const old = this.#game.peek();
    const isSame = old && study && isSameGame(old, study.game);
    batch(() => {
      if (!isSame || gameQuery(old) !== gameQuery(study.game)) this.#game.value = study?.game;
      this.sideline.value = undefined;
      this.#ply.value = sharedLength(study?.path ?? [], this.moves.peek());
      this.#asked.value = progressOf(query);
      if (!isSame) this.#found.value = undefined;
      if (query.has("deep") || !isSame) this.#nodes.value = query.has("deep") ? NODES.deep : NODES.quick;
    });
  }

  /** The query of the review's link, with a retry or with none. */
  queryWith(retry: Progress | undefined): string {
    const study = this.study.value;
    const fields = [
      study && toQuery(study),
      !this.canDeepen.value && "deep",
      retry && `retry=${retry.side}&from=${retry.from}`,
      retry?.corrected.length && `corrected=${retry.corrected.join(".")}`,
    ];
    return fields.filter(Boolean).join("&");
  }

  /** A retry of a side's errors from the one shown, or else the next, or else the first. */
  retryOf(side: Side): Progress {
    const errors = this.findings.value?.moves.filter((note) => note.side === side && isError(note));
    return { side, from: errors?.find(({ ply }) => ply >= this.#ply.value)?.ply ?? 0, corrected: [] };
  }

  show(ply: number): void {
    batch(() => {
      this.#ply.value = Math.max(0, Math.min(ply, this.moves.peek().length));
      this.sideline.value = undefined;
    });
  }

  /** Plays some moves of one of the shown error's lines on the board. */
  showSideline(line: Sideline, shown: number): void {
    this.sideline.value = { ...line, shown };
  }

  /** The ply of the next error, or of the previous one. */
  errorBeside(step: 1 | -1): number | undefined {
    const plies = (this.findings.value?.moves ?? []).filter(isError).map((note) => note.ply);
    const shown = this.#ply.value;
    return step > 0 ? plies.find((ply) => ply > shown) : plies.findLast((ply) => ply < shown);
  }

  deepen(): void {
    this.#nodes.value = NODES.deep;
  }

  plan(): Job | undefined {
    const [game, nodes] = [this.#game.value, this.#nodes.value];
    if (this.retry.value) return this.retry.value.plan();
    if (!game || !this.isRunning.value) return undefined;
    return async (task) => {
      const onProgress = (judged: number) => {
        this.judged.value = judged;
      };
      onProgress(0);
      this.#found.value = {
        findings: await task.review(game, { nodes, onProgress }),
        nodes,
      };
    };
  }
}

function progressOf(query: URLSearchParams): Progress | undefined {
  const side = query.get("retry");
  if (side !== "x" && side !== "o") return undefined;
  return {
    side,
    from: Number(query.get("from")) || 0,
    corrected: query.get("corrected")?.split(".").map(Number) ?? [],
  };
}
