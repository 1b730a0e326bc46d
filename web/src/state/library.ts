// All that the page keeps: games, analyses, profiles, puzzles, settings and the trash.

import { batch, computed } from "@preact/signals";
import * as v from "valibot";
import { Collection, latestFirst, TimeSchema } from "./collection";
import { DEFAULT_PROFILE, profileKey, profileName } from "./profile";
import { fromQuery } from "./query";
import { leaderboard } from "./ranking";
import {
  DEFAULT_SETUP,
  isOver,
  isWon,
  nameOf,
  OpponentSchema,
  parseRound,
  pointsForAWin,
  type Round,
  repeats,
  SetupSchema,
} from "./round";
import { type Change, newId, type Store } from "./store";

const SettingsSchema = v.object({
  theme: v.optional(v.picklist(["light", "dark"])),
  /** The profile that a new visit starts with. */
  profile: v.optional(v.string(), DEFAULT_PROFILE),
  /** False once the default profile has been renamed or deleted. */
  hasDefaultProfile: v.optional(v.boolean(), true),
  setup: v.optional(v.omit(SetupSchema, ["fen"]), DEFAULT_SETUP),
  /** The computer's level before a friend was chosen. */
  computer: v.optional(OpponentSchema, DEFAULT_SETUP.opponent),
  /** The ID of the analysis that a new visit starts with. */
  analysis: v.optional(v.string(), ""),
  engine: v.optional(v.boolean(), true),
  cellValues: v.optional(v.boolean(), true),
  explorer: v.optional(v.boolean(), true),
});
/** A puzzle is solved cleanly if no try was wrong and no move was shown. */
const SolvedSchema = v.object({ clean: v.boolean() });
const AnalysisSchema = v.object({ id: v.string(), query: v.string(), savedAt: TimeSchema });
const DeletedSchema = v.object({
  id: v.string(),
  title: v.string(),
  savedAt: TimeSchema,
  records: v.record(v.string(), v.string()),
});

export type Settings = v.InferOutput<typeof SettingsSchema>;
/** `query` is that of its link. */
export type SavedAnalysis = v.InferOutput<typeof AnalysisSchema>;
/** The text of the records that were deleted together, by key. */
export type Deleted = v.InferOutput<typeof DeletedSchema>;

export class Library {
  /** By the puzzle's FEN, which stays valid when the set of puzzles changes. */
  readonly solved: Collection<v.InferOutput<typeof SolvedSchema>>;
  /** The puzzles that have had a wrong try or a hint, by FEN. */
  readonly slips: Collection<object>;
  readonly analyses: Collection<SavedAnalysis>;
  readonly #store: Store;
  readonly #unfinished: Collection<Round>;
  /** Under other keys than the unfinished games, so that a stale tab cannot overwrite a result. */
  readonly #finished: Collection<Round>;
  readonly #profiles: Collection<{ name: string }>;
  readonly #settings: Collection<Settings>;
  readonly #trash: Collection<Deleted>;
  readonly #defaults = v.parse(SettingsSchema, {});

  readonly settings = computed(() => this.#settings.get("page") ?? this.#defaults);
  readonly finished = computed(() => latestFirst(this.#finished.all()));
  readonly unfinished = computed(() => latestFirst(this.#unfinished.all().filter(({ id }) => !this.#finished.get(id))));
  readonly trash = computed(() => latestFirst(this.#trash.all()));
  readonly leaderboard = computed(() => leaderboard(this.finished.value));
  readonly profiles = computed(() => {
    const { profile, hasDefaultProfile } = this.settings.value;
    const names = [
      ...(hasDefaultProfile ? [DEFAULT_PROFILE] : []),
      ...[...this.#unfinished.all(), ...this.#finished.all()].map(({ profile }) => profile),
      ...this.#profiles.all().map(({ name }) => name),
      profile,
    ];
    return [...new Map(names.map((name) => [profileKey(name), name])).values()].sort((a, b) => a.localeCompare(b));
  });
  /** Whether there is anything that a user would miss. */
  readonly hasWork = computed(() =>
    [this.#finished, this.#unfinished, this.analyses, this.solved].some(({ records }) => records.value.size > 0),
  );

  constructor(store: Store) {
    const isLater = (one: { savedAt: number }, other: { savedAt: number }) => one.savedAt > other.savedAt;
    this.#store = store;
    this.#unfinished = new Collection<Round>(store, "unfinished", parseRound, isLater);
    this.#finished = new Collection(store, "finished", parseRound);
    this.#profiles = new Collection(store, "profile", v.parser(v.object({ name: v.string() })));
    this.#settings = new Collection(store, "settings", v.parser(SettingsSchema), () => true);
    this.#trash = new Collection(store, "trash", v.parser(DeletedSchema));
    this.analyses = new Collection<SavedAnalysis>(store, "analysis", parseAnalysis, isLater);
    this.solved = new Collection(store, "puzzle", v.parser(SolvedSchema), ({ clean }) => clean);
    this.slips = new Collection(store, "slip", v.parser(v.object({})));
  }

  configure(changes: Partial<Settings>): void {
    this.#store.write([this.#configured(changes)]);
  }

  /** A profile's name as it is spelled here, if there is such a profile. */
  findProfile(name: string): string | undefined {
    return this.profiles.value.find((other) => profileKey(other) === profileKey(name));
  }

  /** Makes a profile unless there is one of that name, and returns its spelling. A bad name throws. */
  addProfile(text: string): string {
    const name = profileName(text);
    const known = this.findProfile(name);
    if (!known) this.#profiles.set(profileKey(name), { name });
    return known ?? name;
  }

  /** Its games and points follow it. A bad name throws, as does another profile's. */
  renameProfile(old: string, text: string): void {
    const name = profileName(text);
    const games = this.#gamesOf(old).map(([games, round]) => games.change(round.id, { ...round, profile: name }));
    const isRespelled = profileKey(name) === profileKey(old);
    if (!isRespelled && this.findProfile(name)) throw new Error("There is already a profile of that name.");
    const changes = [
      ...(isRespelled ? [] : [this.#profiles.change(profileKey(old), undefined)]),
      this.#profiles.change(profileKey(name), { name }),
      this.#settingsWithout(old, name),
    ];
    this.#store.writeWithUndo([...changes, ...games], `${old} is now called ${name}.`);
  }

  /** Moves a profile to the trash, with its games. */
  deleteProfile(name: string): void {
    // The default profile may have no record yet, and the trash needs one.
    this.#profiles.set(profileKey(name), { name });
    const keys = this.#gamesOf(name).map(([games, { id }]) => games.key(id));
    const next = this.profiles.peek().find((other) => profileKey(other) !== profileKey(name)) ?? DEFAULT_PROFILE;
    const title = `the profile ${name}, with its games`;
    this.#delete(title, [this.#profiles.key(profileKey(name)), ...keys], [this.#settingsWithout(name, next)]);
  }

  pointsOf(profile: string): number {
    return this.leaderboard.value.find((row) => profileKey(row.profile) === profileKey(profile))?.points ?? 0;
  }

  round(id: string): Round | undefined {
    return this.#finished.get(id) ?? this.#unfinished.get(id);
  }

  /** Saves a round that has not been saved before, and is not over. */
  add(round: Round): void {
    this.#unfinished.set(round.id, { ...round, savedAt: Date.now() });
  }

  /** Saves changes to a round, unless it is finished, or another tab has deleted it or moved in it. */
  update(round: Round, changes: Partial<Round>): void {
    batch(() => {
      const current = this.#current(round);
      if (!current || isOver(current)) return;
      const next = { ...current, ...changes, savedAt: Date.now() };
      if (!isOver(next)) this.#unfinished.set(next.id, next);
      else if (this.#finished.set(next.id, { ...next, points: this.#earned(next) })) this.discard(next);
    });
  }

  /** Takes back a resignation. That counts as help, as the game could have been reviewed meanwhile. */
  reopen(round: Round): void {
    const current = this.#current(round);
    if (!current?.resigned) return;
    const next = { ...current, resigned: undefined, assisted: true, savedAt: Date.now() };
    this.#store.write([this.#unfinished.change(next.id, next), this.#finished.change(next.id, undefined)]);
  }

  /** Removes an unfinished round that holds no work, unless another tab has moved in it. */
  discard(round: Round): void {
    if (this.#current(round)) this.#unfinished.set(round.id, undefined);
  }

  /** Moves a game to the trash. Its points go with it. */
  deleteGame(round: Round): void {
    const title = `the game ${nameOf(round, "x")} against ${nameOf(round, "o")}`;
    this.#delete(title, [this.#unfinished.key(round.id), this.#finished.key(round.id)]);
  }

  deleteAnalysis(id: string, title: string): void {
    this.#delete(`the analysis ${title}`, [this.analyses.key(id)]);
  }

  undelete({ id, title, records }: Deleted): void {
    const { changes } = this.merge(records);
    this.#store.writeWithUndo([...changes, this.#trash.change(id, undefined)], `Restored ${title}.`);
  }

  emptyTrash(): void {
    const changes = this.trash.peek().map(({ id }) => this.#trash.change(id, undefined));
    this.#store.writeWithUndo(changes, "Emptied the trash.");
  }

  /** The changes that add records to those present, and how many of the records are damaged and left out. */
  merge(records: Record<string, string>): { changes: Change[]; damaged: number } {
    this.#store.changed(null);
    const games = [this.#unfinished, this.#finished];
    const collections = [...games, this.#profiles, this.#settings, this.#trash, this.analyses, this.solved, this.slips];
    let damaged = 0;
    const changes = Object.entries(records).filter(([key, text]) => {
      try {
        const owner = collections.find((collection) => collection.owns(key));
        if (owner === this.#finished && this.#wasReopened(JSON.parse(text))) return false;
        return this.#store.text(key) !== text && (owner ? owner.accepts(key, text) : !this.#store.text(key));
      } catch {
        damaged += 1;
        return false;
      }
    });
    return { changes, damaged };
  }

  #delete(title: string, keys: string[], others: Change[] = []): void {
    const deleted = { id: newId(), title, savedAt: Date.now(), records: this.#store.texts(keys) };
    const removals = keys.map((key): Change => [key, undefined]);
    this.#store.writeWithUndo([...removals, this.#trash.change(deleted.id, deleted), ...others], `Deleted ${title}.`);
  }

  /** A round as it is stored now, if it still has the same moves. */
  #current({ id, moves }: Round): Round | undefined {
    const [finished, unfinished] = [this.#finished.fresh(id), this.#unfinished.fresh(id)];
    const current = finished ?? unfinished;
    return String(current?.moves) === String(moves) ? current : undefined;
  }

  #wasReopened({ id, savedAt }: Round): boolean {
    return (this.#unfinished.get(id)?.savedAt ?? 0) > savedAt;
  }

  #gamesOf(profile: string): [Collection<Round>, Round][] {
    this.#store.changed(null);
    return [this.#unfinished, this.#finished].flatMap((games) =>
      games.all().flatMap((round): [Collection<Round>, Round][] => {
        return profileKey(round.profile) === profileKey(profile) ? [[games, round]] : [];
      }),
    );
  }

  #configured(changes: Partial<Settings>): Change {
    return this.#settings.change("page", v.parse(SettingsSchema, { ...this.#settings.fresh("page"), ...changes }));
  }

  /** The settings once a profile has gone, and `next` has taken its place. */
  #settingsWithout(profile: string, next: string): Change {
    const isDefault = profileKey(profile) === DEFAULT_PROFILE;
    return this.#configured({ profile: next, ...(isDefault && { hasDefaultProfile: false }) });
  }

  #earned(round: Round): Round["points"] {
    return isWon(round) && !this.finished.peek().some((earlier) => repeats(round, earlier)) ? pointsForAWin(round) : 0;
  }
}

function parseAnalysis(data: unknown): SavedAnalysis {
  const analysis = v.parse(AnalysisSchema, data);
  fromQuery(new URLSearchParams(analysis.query));
  return analysis;
}
