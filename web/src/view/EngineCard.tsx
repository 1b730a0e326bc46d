import type { Position } from "ninefold";
import type { Thought } from "../state/analysis";
import type { Value } from "../state/evaluation";
import type { Page } from "../state/page";
import { opponentOf } from "../state/round";
import type { Path } from "../state/tree";
import type { Badge } from "./Board";
import { Button, Switch } from "./controls";
import { Line, Mirrors } from "./Moves";
import { capital, compact, count, letter, percent } from "./words";

const LINES = [0, 1, 2];
/** Of an estimated line, whose later moves are little more than guesses. */
const LINE_PLIES = 12;

/** The engine's switches, its verdict and its best lines. */
export function EngineCard({ page, onPreview }: { page: Page; onPreview: (moves: Path | undefined) => void }) {
  const { analysis, library } = page;
  const [{ engine, cellValues }, thought] = [library.settings.value, analysis.thought.value];
  const position = analysis.position.value;
  return (
    <section class="card engine" aria-label="Engine">
      <div class="row title">
        <Switch label="Engine" isOn={engine} onChange={(engine) => library.configure({ engine })} />
        {engine && (
          <Switch
            label="Values on cells"
            isOn={cellValues}
            onChange={(cellValues) => library.configure({ cellValues })}
          />
        )}
      </div>
      {engine && (
        <>
          <div class="row verdict">
            <strong role="status">{thought?.proven && proof(thought)}</strong>
            {!thought?.proven && <span class="aside">{progress(page, position, thought)}</span>}
            {thought?.state === "thinking" && !page.thinker.failure.value && <span class="spinner" />}
            {thought?.state === "resting" && (
              <Button kind="quiet" label="Think longer" onClick={() => analysis.thinkLonger()} />
            )}
          </div>
          {LINES.map((rank) => {
            const value = thought?.lines[rank];
            if (!value) return <div key={rank} class="row pv" />;
            const moves = value.proven ? value.pv : value.pv.slice(0, LINE_PLIES);
            const { text, tone } = badgeOf(value, thought.values[0] ?? value);
            return (
              <div key={rank} class="row pv">
                <span class={`score ${tone}`}>{value.proven ? text : `${text}%`}</span>
                <Line
                  from={position}
                  moves={moves}
                  afterFirst={<Mirrors moves={value.same} />}
                  onPoint={(shown) => onPreview(shown ? moves.slice(0, shown) : undefined)}
                  onShow={(shown) => analysis.editor.play(moves, shown)}
                />
              </div>
            );
          })}
        </>
      )}
    </section>
  );
}

/** A move's value for its mover, toned by what it costs against the best. */
export function badgeOf(value: Value, best: Value): Badge {
  const cost = best.expected - value.expected;
  const tone = value.proven === "loss" || cost >= 0.1 ? "poor" : cost >= 0.03 ? "fair" : "fine";
  const label = value.proven ? `proven ${value.proven}` : `${percent(value.expected)}%`;
  return {
    kind: "value",
    text: value.proven ? capital(value.proven) : String(percent(value.expected)),
    label: value === best ? `${label}, best` : label,
    tone: value === best && tone === "fine" ? "best" : tone,
  };
}

function proof({ position, proven, values: [best] }: Thought): string {
  if (proven === "draw") return "Proven: a draw with best play";
  const winner = proven === "win" ? position.toMove() : opponentOf(position.toMove());
  return `Proven: ${letter(winner)} wins${best?.within ? ` within ${count(best.within, "move")}` : ""}`;
}

function progress({ thinker }: Page, position: Position, thought: Thought | undefined): string {
  if (position.isOver()) return "The game is over";
  if (thinker.failure.value) return "The engine is not running";
  if (!thought) return "Thinking";
  return `For ${letter(position.toMove())} · depth ${thought.depth} · ${compact.format(thought.nodes)} nodes`;
}
