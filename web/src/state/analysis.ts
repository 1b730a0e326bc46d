// The analysis board.

import { computed, signal } from "@preact/signals";
import type { Move, Position } from "ninefold";
import { deepen, Evaluation, type Outcome, type Value } from "./evaluation";
import type { Library } from "./library";
import { played } from "./round";
import { emptyStudy, fromQuery, type Study, toQuery } from "./study";
import type { Job } from "./thinker";
import { mainLine, type Path, promoted, subtree, type Tree, withoutPath, withPath } from "./tree";

/** The nodes of each pass over a position. The engine rests after the first few, to spare a battery. */
const PASSES = [40_000, 400_000, 4_000_000, 40_000_000];
const USUAL_PASSES = 3;
/** So that a held arrow key starts no searches. */
const SETTLE_MS = 40;

/** What the engine has found in a position so far. */
export interface Thought {
  position: Position;
  values: Value[];
  proven: Outcome | undefined;
  depth: number;
  nodes: number;
  /** "resting" if more time could tell more. */
  state: "thinking" | "resting" | "done";
}

export class Analysis {
  readonly #library: Library;
  readonly #thought = signal<Thought | undefined>(undefined);
  readonly #deeperAt = signal<Position | undefined>(undefined);
  readonly #start = computed(() => this.study.value.start);
  readonly #moves = computed(() => this.study.value.path.join(" "));
  readonly #isOn = computed(() => this.#library.settings.value.engine);
  #progress: { position: Position; evaluation: Evaluation; passes: number } | undefined;

  readonly study = signal(emptyStudy());
  readonly query = computed(() => toQuery(this.study.value));
  /** The same object until the board changes, so that editing the tree does not restart the engine. */
  readonly position = computed(() => played(this.#start.value, this.#moves.value.split(" ").filter(Boolean)));
  /** The engine's latest thought, which for a moment after a move is of the position before. */
  readonly lastThought = computed(() => (this.#isOn.value ? this.#thought.value : undefined));
  readonly thought = computed(() => {
    const thought = this.lastThought.value;
    return thought?.position === this.position.value ? thought : undefined;
  });

  constructor(library: Library) {
    this.#library = library;
  }

  open(query: URLSearchParams): void {
    this.study.value = fromQuery(query);
  }

  /** Adds moves after the position shown, as a variation if there are others, and shows the first `shown` of them. */
  play(moves: Path, shown = moves.length): void {
    const { tree, path } = this.study.peek();
    played(this.position.peek(), moves);
    this.#edit(withPath(tree, [...path, ...moves]), [...path, ...moves.slice(0, shown)]);
  }

  show(path: Path): void {
    this.study.value = { ...this.study.peek(), path };
  }

  /** The path shown, carried on to its end. */
  line(): Move[] {
    const { tree, path } = this.study.value;
    return [...path, ...mainLine(subtree(tree, path) ?? [])];
  }

  /** Shows the next or the previous alternative to the last move. */
  switchVariation(step: 1 | -1): void {
    const { tree, path } = this.study.peek();
    const siblings = subtree(tree, path.slice(0, -1)) ?? [];
    const next = siblings[siblings.findIndex(({ move }) => move === path.at(-1)) + step];
    if (next && path.length) this.show([...path.slice(0, -1), next.move]);
  }

  promote(): void {
    const { tree, path } = this.study.peek();
    this.#edit(promoted(tree, path), path);
  }

  /** Deletes the last move shown, and all that follows it. */
  remove(): void {
    const { tree, path } = this.study.peek();
    this.#edit(withoutPath(tree, path), path.slice(0, -1));
  }

  thinkLonger(): void {
    this.#deeperAt.value = this.position.peek();
  }

  plan(): Job | undefined {
    const position = this.position.value;
    if (!this.#isOn.value || position.isOver()) return undefined;
    const passes = this.#deeperAt.value === position ? PASSES.length : USUAL_PASSES;
    if (this.#progress?.position !== position) this.#progress = { position, evaluation: new Evaluation(), passes: 0 };
    const progress = this.#progress;
    const { evaluation } = progress;
    const publish = (state: Thought["state"]) => {
      const { depth, nodes } = evaluation;
      this.#thought.value = { position, values: evaluation.values(), proven: evaluation.proven(), depth, nodes, state };
    };
    return async (task) => {
      if (progress.passes > 0) publish("thinking");
      await task.pause(SETTLE_MS);
      for (const nodes of PASSES.slice(progress.passes, passes)) {
        if (evaluation.isComplete()) break;
        await deepen(task, position, evaluation, nodes, () => publish("thinking"));
        progress.passes += 1;
      }
      publish(evaluation.isComplete() || passes === PASSES.length ? "done" : "resting");
    };
  }

  /** The stated result is that of one main line, so another has none. */
  #edit(tree: Tree, path: Path): void {
    const study: Study = this.study.peek();
    const result = String(mainLine(tree)) === String(mainLine(study.tree)) ? study.result : "none";
    this.study.value = { ...study, tree, path, result };
  }
}
