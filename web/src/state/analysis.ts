// The engine's work on the position that the analysis board shows.

import { computed, signal } from "@preact/signals";
import { type Move, Position } from "ninefold";
import type { Editor, Snapshot } from "./editor";
import { deepen, Evaluation, type Outcome, type Value } from "./evaluation";
import { Explorer } from "./explorer";
import type { Library } from "./library";
import { played } from "./round";
import type { Job } from "./thinker";

/** The nodes of each pass over a position. The engine rests after the first few, to spare a battery. */
const PASSES = [40_000, 400_000, 4_000_000, 40_000_000];
const USUAL_PASSES = 3;
/** So that a held arrow key starts no searches. */
const SETTLE_MS = 40;

/** What the engine has found in a position so far. */
export interface Thought {
  position: Position;
  /** Of every move, best first. */
  values: Value[];
  /** One of `values` for each set of mirror images, with the others. */
  lines: (Value & { same: Move[] })[];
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
  /** As text, which an edit of the tree leaves equal. */
  readonly #start = computed(() => JSON.stringify(this.editor.study.value.game.start));
  readonly #moves = computed(() => this.editor.study.value.path.join(" "));
  readonly #isOn = computed(() => this.#library.settings.value.engine);
  #progress: { position: Position; evaluation: Evaluation; passes: number } | undefined;

  readonly editor: Editor;
  readonly query = computed(() => this.editor.query.value);
  /** The same object until the board changes, so that editing the tree does not restart the engine. */
  readonly position = computed(() =>
    played(new Position(this.#start.value), this.#moves.value.split(" ").filter(Boolean)),
  );
  readonly explorer = new Explorer(this.position);
  /** The engine's latest thought, which for a moment after a move is of the position before. */
  readonly lastThought = computed(() => (this.#isOn.value ? this.#thought.value : undefined));
  readonly thought = computed(() => {
    const thought = this.lastThought.value;
    return thought?.position === this.position.value ? thought : undefined;
  });

  constructor(library: Library, editor: Editor) {
    this.editor = editor;
    this.#library = library;
  }

  open(query: URLSearchParams, snapshot?: Snapshot): void {
    this.editor.open(query, snapshot);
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
      const values = evaluation.values();
      this.#thought.value = {
        position,
        values,
        lines: foldMirrors(position, values),
        proven: evaluation.proven(),
        depth,
        nodes,
        state,
      };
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
}

function foldMirrors(position: Position, values: Value[]): Thought["lines"] {
  const groups = position.distinctMoves();
  return values.flatMap((value) => {
    const index = groups.findIndex((group) => group.includes(value.move));
    const [group] = index < 0 ? [] : groups.splice(index, 1);
    return group ? [{ ...value, same: group.filter((move) => move !== value.move) }] : [];
  });
}
