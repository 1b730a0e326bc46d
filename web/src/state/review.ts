// The review of one game.

import { batch, computed, signal } from "@preact/signals";
import { type Review as Findings, Game, type Side } from "ninefold";
import { isError, Retry } from "./retry";
import { played } from "./round";
import { fromQuery, type Study, toQuery } from "./study";
import type { Job } from "./thinker";
import { mainLine, sharedLength, withPath } from "./tree";

/** For each search. The deep review is that of `ninefold review`. */
const NODES = { quick: 20_000, deep: 100_000 };

export class Review {
  /** The game's main line, with no regard to the move shown. */
  readonly #study = signal<Study | undefined>(undefined);
  readonly #ply = signal(0);
  readonly #found = signal<{ findings: Findings; nodes: number } | undefined>(undefined);
  readonly #nodes = signal(NODES.quick);

  /** How many moves the review under way has judged. */
  readonly judged = signal(0);
  readonly retry = signal<Retry | undefined>(undefined);
  readonly moves = computed(() => mainLine(this.#study.value?.tree ?? []));
  readonly study = computed(() => {
    const study = this.#study.value;
    return study && { ...study, path: this.moves.value.slice(0, this.#ply.value) };
  });
  readonly query = computed(() => (this.study.value ? toQuery(this.study.value) : ""));
  readonly position = computed(() => this.study.value && played(this.study.value.start, this.study.value.path));
  readonly findings = computed(() => this.#found.value?.findings);
  readonly isRunning = computed(() => this.#found.value?.nodes !== this.#nodes.value);
  readonly canDeepen = computed(() => this.#nodes.value !== NODES.deep);

  /** The game under review keeps its findings. */
  open(query: URLSearchParams): void {
    const read = query.size ? fromQuery(query) : undefined;
    const moves = mainLine(read?.tree ?? []);
    if (read && moves.length === 0) throw new Error("a review needs a game with moves");
    const study = read && { ...read, tree: withPath([], moves), path: moves };
    const old = this.#study.peek();
    batch(() => {
      this.#ply.value = sharedLength(read?.path ?? [], moves);
      this.retry.value = undefined;
      if (old && study && toQuery(old) === toQuery(study)) return;
      this.#study.value = study;
      this.#found.value = undefined;
      this.#nodes.value = NODES.quick;
    });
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

  startRetry(side: Side): void {
    const [study, found] = [this.#study.peek(), this.#found.peek()];
    if (study && found)
      this.retry.value = new Retry(new Game(study.start, study.path), found.findings.moves, side, found.nodes);
  }

  endRetry(): void {
    this.retry.value = undefined;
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
        findings: await task.review(new Game(study.start, study.path), { nodes, onProgress }),
        nodes,
      };
    };
  }
}
