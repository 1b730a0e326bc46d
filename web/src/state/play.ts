// The game being played in this tab.

import { batch, computed, signal } from "@preact/signals";
import type { Move } from "ninefold";
import type { Library } from "./library";
import { bestMove, computerMove } from "./opponent";
import { DEFAULT_PROFILE, profileKey } from "./profile";
import {
  awaitsComputer,
  DEFAULT_SETUP,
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
  /** The saved round that is open. Its latest version, from this tab or another, is in the library. */
  readonly #id = signal("");
  /** The round that is shown while no saved one is open. It is saved once a person acts in it. */
  readonly #draft = signal(newRound(DEFAULT_PROFILE, DEFAULT_SETUP));
  /** Another tab may rename or delete the draft's profile. */
  readonly #draftProfile = computed((): string => {
    return this.#library.findProfile(this.#draft.value.profile) ?? this.#library.settings.value.profile;
  });
  readonly #unsaved = computed((): Round => ({ ...this.#draft.value, profile: this.#draftProfile.value }));
  readonly #saved = computed((): Round | undefined => this.#library.round(this.#id.value));
  /** These two belong to one version of the round, so any change to it ends them. */
  readonly #hint = signal<{ round: Round; move?: Move | undefined } | undefined>(undefined);
  readonly #lookingBack = signal<{ round: Round; ply: number } | undefined>(undefined);

  readonly round = computed((): Round => this.#saved.value ?? this.#unsaved.value);
  /** The one profile that is shown, that plays this round and that plays the next. */
  readonly profile = computed(() => this.round.value.profile);
  /** Whether the round that was open has been deleted, in this tab or another. */
  readonly wasDeleted = computed(() => this.#id.value !== "" && !this.#saved.value);
  readonly query = computed(() => playQuery(this.round.value) + (this.#saved.value ? "" : "&new"));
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

  constructor(library: Library) {
    this.#library = library;
    this.resume();
  }

  /** Unless a saved game is open, opens the latest unfinished one of the profile in the settings, or a new one. */
  resume(): void {
    if (this.#saved.peek()) return;
    const { profile, setup } = this.#library.settings.peek();
    const latest = this.#library.unfinished.peek().find((round) => profileKey(round.profile) === profileKey(profile));
    this.#select(latest?.id ?? "", { profile, setup });
  }

  /** A link with `new` is of a game that had not begun, so any new game may stand for it. */
  open(query: URLSearchParams): void {
    const id = query.get("game");
    if (!id || id === this.round.peek().id) return;
    const round = this.#library.round(id);
    if (!round && !query.has("new")) throw new Error("its game was deleted, or was played in another browser");
    if (round) this.#select(id, round);
    else if (this.#saved.peek()) this.#select("", { ...this.round.peek(), setup: this.#library.settings.peek().setup });
  }

  /** Starts another game. One that has begun stays in the library. */
  restart(changes: Partial<Setup> = {}, profile = this.profile.peek()): void {
    const old = this.round.peek();
    const round = newRound(profile, { ...old.setup, ...changes });
    const computer = [round.setup.opponent, old.setup.opponent].find((opponent) => opponent !== "person");
    batch(() => {
      if (lastOwnPly(old) < 0) this.#library.discard(old);
      this.#library.configure({ setup: round.setup, profile, ...(computer && { computer }) });
      // The settings hold no position, so such a round is saved at once.
      if (round.setup.fen) this.#library.add(round);
      this.#select(round.setup.fen ? round.id : "", round);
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
    if (ply >= 0) this.#update(round, { moves: round.moves.slice(0, ply), assisted: true });
  }

  /** Gives up the points, for help from the engine. */
  assist(): void {
    if (!this.round.peek().assisted) this.#update(this.round.peek(), { assisted: true });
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

  undoResignation(): void {
    this.#library.reopen(this.round.peek());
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
    this.#update(round, { moves: [...round.moves, move] });
  }

  #update(round: Round, changes: Partial<Round>): void {
    const next = { ...round, ...changes };
    if (round.id !== this.#draft.peek().id) this.#library.update(round, changes);
    else if (lastOwnPly(next) < 0 && !next.assisted) this.#draft.value = next;
    else
      batch(() => {
        this.#library.add(next);
        this.#select(next.id, next);
      });
  }

  /** Opens a saved round, or with "" none, and makes a new draft with a round's profile and setup. */
  #select(id: string, { profile, setup }: Pick<Round, "profile" | "setup">): void {
    batch(() => {
      this.#id.value = id;
      this.#draft.value = newRound(profile, { ...setup, fen: undefined });
    });
  }
}

export function playQuery(round: Round): string {
  return String(new URLSearchParams({ game: round.id }));
}
