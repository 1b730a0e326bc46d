// The whole state of the page, and the link that names it.

import { batch, computed, signal } from "@preact/signals";
import type { Engine } from "ninefold";
import { Analysis } from "./analysis";
import { restore } from "./backup";
import { Editor, type Snapshot } from "./editor";
import { Library } from "./library";
import { messageOf, Notices } from "./notices";
import { Play } from "./play";
import { Puzzles } from "./puzzles";
import { toQuery } from "./query";
import { Review } from "./review";
import { Store } from "./store";
import type { Study } from "./study";
import { type Job, Thinker } from "./thinker";

export const TABS = ["play", "analyse", "review", "puzzles", "games", "rules"] as const;
export type Tab = (typeof TABS)[number];

/** A tab with a board. Only the one that is shown has the engine. */
interface Screen {
  /** Its state, for its link. */
  readonly query: { readonly value: string };
  /** Takes the state in a link, or throws and changes nothing. */
  open(query: URLSearchParams, snapshot?: Snapshot): void;
  /** Its work for the engine, if it has any. */
  plan(): Job | undefined;
}

export class Page {
  readonly notices = new Notices();
  readonly store: Store;
  readonly library: Library;
  readonly thinker: Thinker;
  readonly play: Play;
  readonly analysis: Analysis;
  readonly review = new Review();
  readonly puzzles: Puzzles;
  readonly tab = signal<Tab>("play");
  readonly link = computed(() => this.linkTo(this.tab.value));
  /** Counts the changes that Back should undo. Each gets an entry in the browser's history. */
  readonly steps = signal(0);
  /** Counts the links that have been opened. */
  readonly visits = signal(0);
  /** Whether the browser has promised not to clear the storage by itself. */
  readonly isPersistent = signal(false);
  /** Ends the engine. */
  readonly close: () => void;
  readonly #screens: Partial<Record<Tab, Screen>>;

  /** `snapshot` is the analysis that this browser tab had before a reload. */
  constructor(link: string, storage: () => Storage, createEngine: () => Promise<Engine>, snapshot?: Snapshot) {
    this.store = new Store(storage, this.notices);
    this.library = new Library(this.store);
    this.thinker = new Thinker(createEngine);
    this.play = new Play(this.library);
    this.analysis = new Analysis(this.library, new Editor(this.library, snapshot, () => this.#step()));
    this.puzzles = new Puzzles(this.library);
    this.#screens = { play: this.play, analyse: this.analysis, review: this.review, puzzles: this.puzzles };
    this.open(link);
    const stop = this.thinker.follow(() => this.#screens[this.tab.value]?.plan());
    this.close = () => {
      stop();
      this.thinker.close();
    };
  }

  /** The link to a tab as it stands. */
  linkTo(tab: Tab): string {
    return linkTo(tab, this.#screens[tab]?.query.value);
  }

  /** Opens a link of this page, as a step that Back undoes. */
  go(link: string): void {
    batch(() => {
      this.open(link);
      this.#step();
    });
  }

  open(link: string, snapshot?: Snapshot): void {
    const [, name, query = ""] = /^#?([^?]*)\??(.*)$/s.exec(link) ?? [];
    const tab = TABS.find((tab) => tab === name) ?? "play";
    batch(() => {
      // On another tab, the button would seem to undo something there.
      if (tab !== this.tab.peek()) this.notices.replace("undo", "");
      this.tab.value = tab;
      this.visits.value += 1;
      try {
        if (link !== this.linkTo(tab)) this.#screens[tab]?.open(new URLSearchParams(query), snapshot);
        this.notices.replace("link", "");
      } catch (cause) {
        this.notices.replace("link", `This link cannot be opened: ${messageOf(cause)}.`);
      }
    });
  }

  /** Restores a backup, and continues from where it was made, unless there is work on the boards. */
  async restore(file: Blob): Promise<void> {
    await restore(file, this.store, this.library);
    this.play.resume();
    this.analysis.editor.resume();
  }

  #step(): void {
    this.steps.value += 1;
  }
}

/** The link that analyses a game. A bare `#analyse` would open the last analysis, and not the empty board. */
export function analysisLink(study: Study): string {
  return linkTo("analyse", toQuery(study) || "at=start");
}

/** The link that reviews a game from its start. */
export function reviewLink(study: Study): string {
  return linkTo("review", toQuery({ ...study, path: [] }));
}

export function linkTo(tab: Tab, query = ""): string {
  return query ? `#${tab}?${query}` : `#${tab}`;
}
