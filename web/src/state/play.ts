// The game being played in this tab.

import { batch, computed, signal } from "@preact/signals";
import type { Move } from "ninefold";
import type { Library } from "./library";
import { bestMove, computerMove } from "./opponent";
import { profileKey } from "./profile";
import {
  awaitsComputer,
  endOf,
  isOver,
  lastOwnPly,
  newRound,
  ownSide,
  played,
  type Round,
  type Setup,
  startOf,
} from "./round";
import type { Job } from "./thinker";

/** The least time before an answer, so that a person sees where their own move has led. */
const PAUSE_MS = 450;

export class Play {
  readonly #library: Library;
  /** The round as it was opened. Later versions, from this tab or another, are in the library. */
  readonly #opened;
  /** These two hold for one version of the round, so any change to it ends them. */
  readonly #hint = signal<{ round: Round; move?: Move | undefined } | undefined>(undefined);
  readonly #lookingBack = signal<{ round: Round; ply: number } | undefined>(undefined);

  readonly round = computed((): Round => this.#library.round(this.#opened.value.id) ?? this.#opened.value);
  readonly query = computed(() => playQuery(this.round.value));
  /** A hint that has been asked for, with its move once that is found. */
  readonly hint = computed(() => (this.#hint.value?.round === this.round.value ? this.#hint.value : undefined));
  /** How many of the moves the board shows. */
  readonly ply = computed(() => {
    const [round, back] = [this.round.value, this.#lookingBack.value];
    return back?.round === round ? back.ply : round.moves.length;
  });
  readonly position = computed(() => {
    const { setup, moves } = this.round.value;
    return played(startOf(setup), moves.slice(0, this.ply.value));
  });
  readonly hasBegun = computed(() => lastOwnPly(this.round.value) >= 0);
  readonly canMove = computed(() => {
    const round = this.round.value;
    return !isOver(round) && !awaitsComputer(round) && this.ply.value === round.moves.length;
  });

  /** Resumes the profile's latest unfinished game, if there is one. */
  constructor(library: Library) {
    this.#library = library;
    const { profile, setup } = library.settings.peek();
    const latest = library.unfinished.peek().find((round) => profileKey(round.profile) === profileKey(profile));
    this.#opened = signal(latest ?? newRound(profile, setup));
  }

  /** A game that is not in the library had no moves yet, so a new one stands for it. */
  open(query: URLSearchParams): void {
    const id = query.get("game");
    if (!id || id === this.round.peek().id) return;
    const { profile, setup } = this.#library.settings.peek();
    this.#opened.value = this.#library.round(id) ?? newRound(profile, setup);
  }

  /** Starts another game. One that has begun stays in the library. */
  restart(changes: Partial<Setup> = {}, profile = this.#library.settings.peek().profile): void {
    const old = this.round.peek();
    const round = newRound(profile, { ...old.setup, ...changes });
    batch(() => {
      if (lastOwnPly(old) < 0) this.#library.discard(old.id);
      this.#library.configure({ setup: round.setup, profile });
      // The settings hold no position.
      if (round.setup.fen) this.#library.update(round, {});
      this.#opened.value = round;
    });
  }

  move(move: Move): void {
    const round = this.round.peek();
    if (this.canMove.peek() && endOf(round).moves().includes(move)) this.#append(round, move);
  }

  /** Takes back a person's latest move, and any answer to it. */
  undo(): void {
    const round = this.round.peek();
    const ply = lastOwnPly(round);
    if (ply >= 0) this.#library.update(round, { moves: round.moves.slice(0, ply), assisted: true });
  }

  /** Gives up the points, for help from the engine. */
  assist(): void {
    if (!this.round.peek().assisted) this.#library.update(this.round.peek(), { assisted: true });
  }

  askForHint(): void {
    if (!this.canMove.peek() || this.hint.peek()) return;
    this.assist();
    this.#hint.value = { round: this.round.peek() };
  }

  /** Of two people, the one to move resigns. */
  resign(): void {
    const round = this.round.peek();
    this.#library.update(round, { resigned: ownSide(round.setup) ?? endOf(round).toMove() });
  }

  show(ply: number): void {
    const round = this.round.peek();
    this.#lookingBack.value = { round, ply: Math.max(0, Math.min(ply, round.moves.length)) };
  }

  plan(): Job | undefined {
    const [round, hint] = [this.round.value, this.hint.value];
    if (awaitsComputer(round)) {
      return async (task) => {
        const [move] = await Promise.all([computerMove(task, round), task.pause(PAUSE_MS)]);
        if (move) this.#append(round, move);
      };
    }
    if (!hint || hint.move) return undefined;
    return async (task) => {
      this.#hint.value = { round, move: await bestMove(task, endOf(round)) };
    };
  }

  #append(round: Round, move: Move): void {
    this.#library.update(round, { moves: [...round.moves, move] });
  }
}

export function playQuery(round: Round): string {
  return String(new URLSearchParams({ game: round.id }));
}
