// All that the page keeps: games, profiles, solved puzzles and settings.

import { batch, computed } from "@preact/signals";
import * as v from "valibot";
import { DEFAULT_PROFILE, profileKey, profileName } from "./profile";
import { leaderboard } from "./ranking";
import { DEFAULT_SETUP, isOver, isWon, parseRound, pointsForAWin, type Round, repeats, SetupSchema } from "./round";
import { Collection, type Store } from "./store";

const SettingsSchema = v.object({
  theme: v.optional(v.picklist(["light", "dark"])),
  profile: v.optional(v.string(), DEFAULT_PROFILE),
  setup: v.optional(v.omit(SetupSchema, ["fen"]), DEFAULT_SETUP),
  engine: v.optional(v.boolean(), true),
  cellValues: v.optional(v.boolean(), true),
});
/** A puzzle is solved cleanly if no try was wrong and no move was shown. */
const SolvedSchema = v.object({ clean: v.boolean() });

export type Settings = v.InferOutput<typeof SettingsSchema>;

export class Library {
  /** By the puzzle's FEN, which outlasts a new set of puzzles. */
  readonly solved: Collection<v.InferOutput<typeof SolvedSchema>>;
  readonly #unfinished: Collection<Round>;
  /** Written once, under other keys than the unfinished games, so that no stale tab can take a result back. */
  readonly #finished: Collection<Round>;
  readonly #profiles: Collection<{ name: string }>;
  readonly #settings: Collection<Settings>;
  readonly #defaults = v.parse(SettingsSchema, {});

  readonly settings = computed(() => this.#settings.get("page") ?? this.#defaults);
  readonly finished = computed(() => latestFirst(this.#finished.all()));
  readonly unfinished = computed(() => latestFirst(this.#unfinished.all().filter(({ id }) => !this.#finished.get(id))));
  readonly leaderboard = computed(() => leaderboard(this.finished.value));
  readonly profiles = computed(() => {
    const names = [DEFAULT_PROFILE, ...this.#profiles.all().map(({ name }) => name), this.settings.value.profile];
    return [...new Map(names.map((name) => [profileKey(name), name])).values()].sort((a, b) => a.localeCompare(b));
  });

  constructor(store: Store) {
    this.#unfinished = new Collection(store, "unfinished", parseRound);
    this.#finished = new Collection(store, "finished", parseRound);
    this.#profiles = new Collection(store, "profile", v.parser(v.object({ name: v.string() })));
    this.#settings = new Collection(store, "settings", v.parser(SettingsSchema));
    this.solved = new Collection(store, "puzzle", v.parser(SolvedSchema));
  }

  configure(changes: Partial<Settings>): void {
    this.#settings.set("page", v.parse(SettingsSchema, { ...this.settings.peek(), ...changes }));
  }

  /** Makes a profile unless there is one of that name, and gives its spelling. A bad name throws. */
  addProfile(text: string): string {
    const name = profileName(text);
    const known = this.profiles.peek().find((other) => profileKey(other) === profileKey(name));
    if (!known) this.#profiles.set(profileKey(name), { name });
    return known ?? name;
  }

  pointsOf(profile: string): number {
    return this.leaderboard.value.find((row) => profileKey(row.profile) === profileKey(profile))?.points ?? 0;
  }

  round(id: string): Round | undefined {
    return this.#finished.get(id) ?? this.#unfinished.get(id);
  }

  /** Saves changes to a round, unless it is finished or another tab has moved in it since. */
  update(round: Round, changes: Partial<Round>): void {
    batch(() => {
      this.#finished.refresh(round.id);
      this.#unfinished.refresh(round.id);
      const current = this.round(round.id) ?? round;
      if (isOver(current) || String(current.moves) !== String(round.moves)) return;
      const next = { ...current, ...changes, savedAt: Date.now() };
      if (!isOver(next)) this.#unfinished.set(next.id, next);
      else if (this.#finished.set(next.id, { ...next, points: this.#earned(next) })) this.discard(next.id);
    });
  }

  /** Deletes an unfinished game. */
  discard(id: string): void {
    this.#unfinished.delete(id);
  }

  #earned(round: Round): Round["points"] {
    return isWon(round) && !this.finished.peek().some((earlier) => repeats(round, earlier)) ? pointsForAWin(round) : 0;
  }
}

function latestFirst(rounds: Round[]): Round[] {
  return rounds.sort((one, other) => other.savedAt - one.savedAt);
}
