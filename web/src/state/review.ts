// The review of one game.

import { batch, computed, signal } from "@preact/signals";
import { type Review as Findings, Game, type Side } from "ninefold";
import { isError, type Progress, Retry } from "./retry";
import { played } from "./round";
import { fromQuery, gameQuery, isSameGame, type Study, toQuery } from "./study";
import type { Job } from "./thinker";
import { mainLine, sharedLength } from "./tree";

/** For each search. The deep review is that of `ninefold review`. */
const NODES = { quick: 20_000, deep: 100_000 };

export class Review {
  /** The game, whatever move is shown. Only its main line is reviewed. */
  readonly #study = signal<Study | undefined>(undefined);
  /** The retry that the link asked for. It starts once there are findings. */
  readonly #asked = signal<Progress | undefined>(undefined);
  readonly #ply = signal(0);
  readonly #found = signal<{ findings: Findings; nodes: number } | undefined>(undefined);
  readonly #nodes = signal(NODES.quick);

  /** How many moves the review under way has judged. */
  readonly judged = signal(0);
  readonly retry = computed(() => {
    const [study, found, asked] = [this.#study.value, this.#found.value, this.#asked.value];
    if (!study || !found || !asked) return undefined;
    return new Retry(new Game(study.start, mainLine(study.tree)), found.findings.moves, found.nodes, asked);
  });
  readonly moves = computed(() => mainLine(this.#study.value?.tree ?? []));
  readonly study = computed(() => {
    const study = this.#study.value;
    return study && { ...study, path: this.moves.value.slice(0, this.#ply.value) };
  });
  readonly query = computed(() => this.queryWith(this.retry.value?.progress.value ?? this.#asked.value));
  readonly position = computed(() => this.study.value && played(this.study.value.start, this.study.value.path));
  readonly findings = computed(() => this.#found.value?.findings);
  readonly isRunning = computed(() => this.#found.value?.nodes !== this.#nodes.value);
  readonly canDeepen = computed(() => this.#nodes.value !== NODES.deep);

  /** The game under review keeps its findings. */
  open(query: URLSearchParams): void {
    const study = query.size ? fromQuery(query) : undefined;
    if (study?.tree.length === 0) throw new Error("a review needs a game with moves");
    const old = this.#study.peek();
    const isSame = old && study && isSameGame(old, study);
    batch(() => {
      if (!isSame || gameQuery(old) !== gameQuery(study)) this.#study.value = study;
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
    this.#ply.value = Math.max(0, Math.min(ply, this.moves.peek().length));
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
    const [study, nodes] = [this.#study.value, this.#nodes.value];
    if (this.retry.value) return this.retry.value.plan();
    if (!study || !this.isRunning.value) return undefined;
    return async (task) => {
      const onProgress = (judged: number) => {
        this.judged.value = judged;
      };
      onProgress(0);
      this.#found.value = {
        findings: await task.review(new Game(study.start, mainLine(study.tree)), { nodes, onProgress }),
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
