import type { Side } from "ninefold";
import { letter } from "./words";

const PATHS = {
  play: "M9 4v16M15 4v16M4 9h16M4 15h16",
  analyse: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 20 20",
  review: "M4 4v16h16M7 14l4-5 3 4 5-7",
  puzzles: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M12 12v.01",
  games: "M8 4h8v6a4 4 0 0 1-8 0zM8 6H4c0 3 1 5 4 5M16 6h4c0 3-1 5-4 5M12 14v6M8 20h8",
  rules: "M12 7c-2-2-5-2-8-2v13c3 0 6 0 8 2 2-2 5-2 8-2V5c-3 0-6 0-8 2v13",
  first: "M7 6v12M17 6l-6 6 6 6",
  previous: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
  last: "M17 6v12M7 6l6 6-6 6",
  hint: "M12 3a6 6 0 0 0-3 11.2V17h6v-2.8A6 6 0 0 0 12 3M10 21h4",
  undo: "M8 5 4 9l4 4M4 9h11a5 5 0 0 1 0 10h-5",
  redo: "M16 5l4 4-4 4M20 9H9a5 5 0 0 0 0 10h5",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  resign: "M6 21V4M6 4h12l-3 4.5 3 4.5H6",
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  check: "M5 13l5 5 9-11",
  paste: "M12 4v11M8 11l4 4 4-4M5 20h14",
  share: "M9 9h11v11H9zM15 5V4H4v11h1",
  promote: "M12 19V5M6 11l6-6 6 6",
  remove: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8h8M12 12h9M12 16h8",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Mark({ side, class: kind = "" }: { side: Side; class?: string }) {
  return (
    <svg class={`mark ${side} ${kind}`} viewBox="0 0 24 24" aria-hidden="true">
      {side === "x" ? <path d="M6 6l12 12M18 6 6 18" /> : <circle cx="12" cy="12" r="6.9" />}
    </svg>
  );
}

/** A mark that a screen reader names too. */
export function NamedMark({ side }: { side: Side }) {
  return (
    <>
      <Mark side={side} />
      <span class="unseen">{letter(side)} </span>
    </>
  );
}
