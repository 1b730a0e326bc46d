import type { MoveReview } from "ninefold";
import { GLYPHS, percent } from "./words";

/** X's expected score after some of a game's moves. */
export function scoreAt(notes: MoveReview[], ply: number): { expected: number; isProven: boolean } {
  const note = notes[Math.max(ply - 1, 0)] as MoveReview;
  const [expected, isProven] = ply ? [note.after, note.afterProven] : [note.before, note.beforeProven];
  return { expected: note.side === "x" ? expected : 1 - expected, isProven };
}

/** X's chances over a game, with its errors. A slider lies over it, for the mouse, a finger and the keys. */
export function Chart({ notes, ply, onShow }: { notes: MoveReview[]; ply: number; onShow: (ply: number) => void }) {
  const x = (ply: number) => (100 * ply) / notes.length;
  const y = (ply: number) => 100 * (1 - scoreAt(notes, ply).expected);
  const curve = Array.from({ length: notes.length + 1 }, (_, ply) => `${x(ply)},${y(ply)}`).join(" ");
  const { expected, isProven } = scoreAt(notes, ply);
  const half = (side: string, top: number) => (
    <svg class={side} viewBox={`0 ${top} 100 50`} preserveAspectRatio="none" aria-hidden="true">
      <polygon points={`0,50 ${curve} 100,50`} />
      <polyline points={curve} />
    </svg>
  );
  return (
    <div class="card chart">
      <div class="plot">
        {half("x", 0)}
        {half("o", 50)}
        <div aria-hidden="true">
          <span class="axis">X ahead</span>
          <span class="axis low">O ahead</span>
          <span class="cursor" style={{ left: `${x(ply)}%` }} />
          {notes.map(
            ({ ply, label }) =>
              GLYPHS[label] && (
                <span key={ply} class={`flag ${label}`} style={{ left: `${x(ply)}%`, top: `${y(ply)}%` }}>
                  {GLYPHS[label]}
                </span>
              ),
          )}
        </div>
        <input
          type="range"
          min={0}
          max={notes.length}
          value={ply}
          aria-label="Chart of X's chances"
          aria-valuetext={`After ${ply} of ${notes.length} moves: ${percent(expected, isProven)}%`}
          onInput={(event) => onShow(event.currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}
