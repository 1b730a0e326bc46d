import type { MoveReview } from "ninefold";
import type { Badge } from "./Board";
import { prefix } from "./numbering";
import { capital, GLYPHS, letter, percent } from "./words";

const VERDICTS = {
  best: "is best",
  good: "is good",
  inaccuracy: "is an inaccuracy",
  mistake: "is a mistake",
  blunder: "is a blunder",
};

export function flagOf({ label }: MoveReview): Badge | undefined {
  const text = GLYPHS[label];
  return text ? { kind: "flag", text, label, tone: label } : undefined;
}

/** Not a cross, which would pass for X's mark. */
export const WRONG: Badge = { kind: "flag", text: "?", label: "wrong", tone: "poor" };
export const RIGHT: Badge = { kind: "flag", text: "✓", label: "right", tone: "right" };

export function moveText(note: MoveReview): string {
  return `${prefix(note, true)} ${note.move}`;
}

/** What a review says of one move. */
export function Remark({ note }: { note: MoveReview }) {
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
    </>
  );
}
