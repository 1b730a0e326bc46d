import type { BookMove } from "ninefold";
import { useEffect } from "preact/hooks";
import type { Page } from "../state/page";
import type { Path } from "../state/tree";
import { Button, Switch } from "./controls";
import { Line, Mirrors } from "./Moves";
import { capital, compact, letter, percent } from "./words";

/** More than a row has room for. */
const LINE_PLIES = 10;

/** The opening book's moves, with their values and lines. */
export function ExplorerCard({ page, onPreview }: { page: Page; onPreview: (moves: Path | undefined) => void }) {
  const { analysis, library } = page;
  const { explorer } = analysis;
  const [position, isOn] = [analysis.position.value, library.settings.value.explorer];
  const [applies, state, moves] = [explorer.applies.value, explorer.book.value?.state, explorer.moves.value];
  useEffect(() => {
    if (isOn && applies) explorer.load();
  }, [isOn, applies, position.tiebreak]);
  if (!applies) return null;

  const row = (row: BookMove) => (
    <li key={row.move} class="row pv">
      <span class="score">{scoreOf(row)}</span>
      <Chances {...row} />
      <Line
        from={position}
        moves={row.pv.slice(0, LINE_PLIES)}
        afterFirst={<Mirrors moves={row.same} />}
        onPoint={(shown) => onPreview(shown ? row.pv.slice(0, shown) : undefined)}
        onShow={(shown) => analysis.editor.play(row.pv.slice(0, shown))}
      />
      <span class="aside" title="Book positions after this move">
        {compact.format(row.positions ?? 0)}
        <span class="unseen"> book positions</span>
      </span>
    </li>
  );
  return (
    <section class="card explorer" aria-label="Opening explorer">
      <div class="row title">
        <Switch label="Opening book" isOn={isOn} onChange={(explorer) => library.configure({ explorer })} />
        {isOn && moves.length > 0 && <span class="aside">For {letter(position.toMove())} · positions</span>}
        {isOn && state === "loading" && <span class="spinner" />}
        {isOn && state === "loaded" && moves.length === 0 && <span class="aside">Not in the book</span>}
      </div>
      {isOn && state === "failed" && (
        <div class="row title">
          <span class="aside">The book did not load. It needs a connection the first time.</span>
          <Button kind="quiet" label="Try again" onClick={() => explorer.load()} />
        </div>
      )}
      {isOn && moves.length > 0 && <ol key={position.fen()}>{moves.map(row)}</ol>}
    </section>
  );
}

function scoreOf({ score, solution }: BookMove): string {
  if (!score) return capital(solution ?? "");
  if (score.mate === null) return `${percent(score.expected)}%`;
  return score.mate > 0 ? "Win" : "Loss";
}

/** The mover's chances of a win, a draw and a loss, as one bar. */
function Chances({ wdl }: BookMove) {
  if (!wdl) return null;
  const parts = (["win", "draw", "loss"] as const).map((name) => ({ name, share: wdl[name] / 10 }));
  const label = parts.map(({ name, share }) => `${name} ${Math.round(share)}%`).join(", ");
  return (
    <span class="chances" role="img" aria-label={label} title={capital(label)}>
      {parts.map(({ name, share }) => (
        <span key={name} class={name} style={{ width: `${share}%` }} />
      ))}
    </span>
  );
}
