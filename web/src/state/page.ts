// The whole state of the page, and the link that names it.

import { batch, computed, signal } from "@preact/signals";
import type { Engine } from "ninefold";
import { Analysis } from "./analysis";
import { Library } from "./library";
import { messageOf, Notices } from "./notices";
import { Play } from "./play";
import { Puzzles } from "./puzzles";
import { Review } from "./review";
import { Store } from "./store";
import { type Study, toQuery } from "./study";
import { type Job, Thinker } from "./thinker";

export const TABS = ["play", "analyse", "review", "puzzles", "games", "rules"] as const;
export type Tab = (typeof TABS)[number];

/** A tab with a board. Only the one that is shown has the engine. */
interface Screen {
  /** Its state, for its link. */
  readonly query: { readonly value: string };
  /** Takes the state in a link, or throws and changes nothing. */
  open(query: URLSearchParams): void;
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
  /** Ends the engine. */
  readonly close: () => void;
  readonly #screens: Partial<Record<Tab, Screen>>;

  constructor(link: string, storage: () => Storage, createEngine: () => Promise<Engine>) {
    this.store = new Store(storage, this.notices);
    this.library = new Library(this.store);
    this.thinker = new Thinker(createEngine);
    this.play = new Play(this.library);
    this.analysis = new Analysis(this.library);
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

  open(link: string): void {
    const [, name, query = ""] = /^#?([^?]*)\??(.*)$/s.exec(link) ?? [];
    const tab = TABS.find((tab) => tab === name) ?? "play";
    batch(() => {
      this.tab.value = tab;
      try {
        if (link !== this.linkTo(tab)) this.#screens[tab]?.open(new URLSearchParams(query));
        this.notices.replace("link", "");
      } catch (cause) {
        this.notices.replace("link", `This link cannot be opened: ${messageOf(cause)}.`);
      }
    });
  }
}

/** The link that reviews a game from its start. */
export function reviewLink(study: Study): string {
  return linkTo("review", toQuery({ ...study, path: [] }));
}

export function linkTo(tab: Tab, query = ""): string {
  return query ? `#${tab}?${query}` : `#${tab}`;
}
