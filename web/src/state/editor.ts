// The game on the analysis board: its edits, their undo, and its copy in the library.

import { batch, computed, type Signal, signal } from "@preact/signals";
import { type Game, type Move, Position, type Tiebreak } from "ninefold";
import type { Library } from "./library";
import { fromQuery, gameQuery, toQuery } from "./query";
import { newId } from "./store";
import { edited, emptyStudy, isEmpty, isSameGame, type Study } from "./study";
import { leaves, mainLine, type Path, repliesAt } from "./tree";

interface Version {
  /** That of its record in the library. */
  id: string;
  /** It changes with every edit but the adding of moves, so Back restores what was removed and keeps what was added. */
  revision: string;
  study: Study;
}

/** A version, as an entry of the browser's history holds it. */
export interface Snapshot {
  id: string;
  revision: string;
  query: string;
}

export class Editor {
  readonly #library: Library;
  readonly #onStep: () => void;
  readonly #version;
  readonly #undone = signal<Version[]>([]);
  readonly #done = signal<Version[]>([]);
  /** What this tab last read or wrote in each record. If a record differs, another tab has edited it. */
  readonly #known = new Map<string, string>();

  readonly study = computed((): Study => this.#version.value.study);
  readonly query = computed(() => toQuery(this.study.value));
  readonly snapshot = computed((): Snapshot => {
    const { id, revision } = this.#version.value;
    return { id, revision, query: this.query.value };
  });
  readonly canUndo = computed(() => this.#done.value.length > 0);
  readonly canRedo = computed(() => this.#undone.value.length > 0);

  /** `snapshot` is this browser tab's analysis before a reload. `onStep` is told of each edit that Back undoes. */
  constructor(library: Library, snapshot: Snapshot | undefined, onStep: () => void) {
    this.#library = library;
    this.#onStep = onStep;
    const version = (snapshot && versionOf(snapshot)) ?? newVersion();
    this.#known.set(version.id, gameQuery(version.study.game));
    this.#version = signal(version);
    if (!snapshot) this.resume();
  }

  /** Shows a link's game. The one before stays in the library. `snapshot` comes with Back and Forward. */
  open(query: URLSearchParams, snapshot?: Snapshot): void {
    if (!snapshot && query.size === 0) return;
    const [current, study] = [this.#version.peek(), fromQuery(query)];
    const game = gameQuery(study.game);
    const hasGrown = snapshot?.revision === current.revision && includes(current.study.game, study.game);
    if (hasGrown || game === gameQuery(current.study.game)) this.show(study.path);
    else if (snapshot) this.#edit(this.#returnTo({ id: snapshot.id, revision: snapshot.revision, study }));
    else this.#edit(this.#returnTo({ id: this.#idFor(study), revision: newId(), study }));
  }

  /** The study with the board's variations added, if the board holds the same game. */
  combined(study: Study): Study {
    const current = this.study.value;
    if (!isSameGame(current.game, study.game)) return study;
    return edited(current, study.path, (game) => {
      for (const line of leaves(study.game.tree)) if (!game.node(line)) game.add(line);
    });
  }

  show(path: Path): void {
    const version = this.#version.peek();
    if (repliesAt(version.study.game, path)) this.#version.value = { ...version, study: { ...version.study, path } };
  }

  /** The path shown, continued to the end of its line. */
  line(): Move[] {
    const { game, path } = this.study.value;
    return [...path, ...mainLine(repliesAt(game, path) ?? [])];
  }

  /** Shows the next or the previous alternative to the last move. */
  switchVariation(step: 1 | -1): void {
    const { game, path } = this.study.peek();
    const siblings = repliesAt(game, path.slice(0, -1)) ?? [];
    const next = siblings[siblings.findIndex(({ move }) => move === path.at(-1)) + step];
    if (next && path.length) this.show([...path.slice(0, -1), next.move]);
  }

  /** Adds moves after the position shown, as a variation if there are others, and shows the first `shown` of them. */
  play(moves: Path, shown = moves.length): void {
    const study = this.study.peek();
    const line = [...study.path, ...moves];
    const path = line.slice(0, study.path.length + shown);
    if (repliesAt(study.game, line)) this.show(path);
    else this.#edit({ ...this.#version.peek(), study: edited(study, path, (game) => game.add(line)) });
  }

  promote(): void {
    const study = this.study.peek();
    this.#revise(edited(study, study.path, (game) => game.promote(study.path)));
  }

  /** Deletes the last move shown, and all that follows it. */
  remove(): void {
    const study = this.study.peek();
    this.#revise(edited(study, study.path.slice(0, -1), (game) => game.remove(study.path)));
  }

  setTiebreak(tiebreak: Tiebreak): void {
    const study = this.study.peek();
    const start = new Position(study.game.start.fen(), { tiebreak });
    this.#revise(edited(study, study.path, (game) => Object.assign(game, { start })));
  }

  clear(): void {
    const { game, tiebreak } = this.study.peek().game.start;
    this.#revise(emptyStudy(new Position({ game, tiebreak })));
  }

  /** If the board is empty, opens the analysis that the settings name. */
  resume(): void {
    const stored = this.#stored(this.#library.settings.peek().analysis);
    if (!stored || !isEmpty(this.study.peek().game)) return;
    this.#known.set(stored.id, gameQuery(stored.study.game));
    this.#version.value = stored;
  }

  /** Takes an analysis that has been deleted off the board. */
  close(id: string): void {
    if (id === this.#version.peek().id) this.#edit(newVersion());
  }

  undo(): void {
    this.#travel(this.#done, this.#undone);
  }

  redo(): void {
    this.#travel(this.#undone, this.#done);
  }

  /** Replaces the analysis, as a step that both Undo and Back take back. */
  #revise(study: Study): void {
    batch(() => {
      this.#edit({ id: this.#version.peek().id, revision: newId(), study });
      this.#onStep();
    });
  }

  #travel(from: Signal<Version[]>, to: Signal<Version[]>): void {
    const version = from.peek().at(-1);
    if (!version) return;
    batch(() => {
      from.value = from.peek().slice(0, -1);
      to.value = [...to.peek(), this.#version.peek()];
      this.#save(this.#returnTo({ ...version, revision: newId() }));
      this.#onStep();
    });
  }

  #edit(version: Version): void {
    batch(() => {
      this.#done.value = [...this.#done.peek(), this.#version.peek()];
      this.#undone.value = [];
      this.#save(version);
    });
  }

  /** A game that only adds lines to the board's, or that the library has, needs no record of its own. */
  #idFor(study: Study): string {
    const [game, current] = [gameQuery(study.game), this.#version.peek()];
    if (isSameGame(current.study.game, study.game) && game === gameQuery(this.combined(study).game)) return current.id;
    return this.#library.analyses.all().find(({ query }) => query === game)?.id ?? newId();
  }

  /** An old version of an analysis that is not on the board must not replace the later one in the library. */
  #returnTo(version: Version): Version {
    const stored = version.id === this.#version.peek().id ? undefined : this.#stored(version.id);
    if (!stored) return version;
    if (!includes(stored.study.game, version.study.game)) return { ...version, id: newId() };
    this.#known.set(stored.id, gameQuery(stored.study.game));
    return { ...version, study: { ...stored.study, path: version.study.path } };
  }

  /** If another tab has edited the same analysis, this tab's becomes a copy, so that both are kept. */
  #save(version: Version): void {
    const { analyses } = this.#library;
    const [stored, query] = [analyses.fresh(version.id), gameQuery(version.study.game)];
    const id = stored && stored.query !== this.#known.get(version.id) ? newId() : version.id;
    for (const versions of id === version.id ? [] : [this.#done, this.#undone]) {
      versions.value = versions.peek().map((other) => (other.id === version.id ? { ...other, id } : other));
    }
    this.#known.set(id, query);
    analyses.set(id, isEmpty(version.study.game) ? undefined : { id, query, savedAt: Date.now() });
    this.#library.configure({ analysis: id });
    this.#version.value = { ...version, id };
  }

  #stored(id: string): Version | undefined {
    const stored = this.#library.analyses.fresh(id);
    return stored && versionOf({ ...stored, revision: newId() });
  }
}

function includes(whole: Game, part: Game): boolean {
  return whole.start.equals(part.start) && leaves(part.tree).every((line) => whole.node(line));
}

function newVersion(): Version {
  return { id: newId(), revision: newId(), study: emptyStudy() };
}

function versionOf({ id, revision, query }: Snapshot): Version | undefined {
  try {
    return { id, revision, study: fromQuery(new URLSearchParams(query)) };
  } catch {
    return undefined;
  }
}
