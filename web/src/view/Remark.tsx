import type { Note } from "ninefold";
import type { ComponentChildren } from "preact";
import { prefix } from "../state/movetext";
import type { Badge } from "./Board";
import { capital, GLYPHS, letter, percent } from "./words";

const VERDICTS = {
  best: "is best",
  good: "is good",
  inaccuracy: "is an inaccuracy",
  mistake: "is a mistake",
  blunder: "is a blunder",
};

export function flagOf({ label }: Note): Badge | undefined {
  const text = GLYPHS[label];
  return text ? { text, label, tone: label } : undefined;
}

export function moveText(note: Note): string {
  return `${prefix(note, true)} ${note.move}`;
}

/** What a review says of one move. */
export function Remark({ note, children }: { note: Note; children?: ComponentChildren }) {
  const chances = (expected: number, isProven: boolean) => `${percent(expected, isProven)}%`;
  return (
    <>
      <p>
        <strong class={note.label}>
          {moveText(note)} {VERDICTS[note.label]}.
        </strong>{" "}
        <span class="aside">
          {letter(note.side)}: {chances(note.before, note.beforeProven)} → {chances(note.after, note.afterProven)}
          {note.beforeProven && note.afterProven && ", proven"}
        </span>
      </p>
      {note.reasons.length > 0 && <p>{capital(note.reasons.map(({ text }) => text).join("; "))}.</p>}
      {children}
    </>
  );
}
