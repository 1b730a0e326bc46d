import type { Review as Findings, MoveReview, Position } from "ninefold";
import { useMemo } from "preact/hooks";
import { analysisLink, linkTo, type Page } from "../state/page";
import { isError } from "../state/retry";
import { played, winnerOf } from "../state/round";
import { type Study, toPgn } from "../state/study";
import { withPath } from "../state/tree";
import { Bar } from "./Bar";
import { Board } from "./Board";
import { Chart, scoreAt } from "./Chart";
import { Button, LinkButton, Stepper } from "./controls";
import { Export, Import, ImportForm, rulesOf } from "./Exchange";
import { GameList } from "./GameList";
import { Mark } from "./Icon";
import { Line, MoveList } from "./Moves";
import { flagOf, Remark } from "./Remark";
import { RetryStage } from "./RetryStage";
import { Stage, Status } from "./Stage";
import { letter, resultName, sideOf, situation } from "./words";

export function ReviewTab({ page }: { page: Page }) {
  const { review } = page;
  const [study, position, retry] = [review.study.value, review.position.value, review.retry.value];
  if (!study || !position) return <Chooser page={page} />;
  if (!retry) return <Reviewed page={page} study={study} position={position} />;
  const leave = () => page.go(linkTo("review", review.queryWith(undefined)));
  return <RetryStage retry={retry} fallback={position} onLeave={leave} />;
}

function Chooser({ page }: { page: Page }) {
  return (
    <div class="sheet">
      <section class="card prose">
        <h2>Review a game</h2>
        <p class="aside">The engine judges each move, says why an error was one, and lets you try it again.</p>
        <ImportForm page={page} tab="review" rules="ultimate" />
      </section>
      <GameList page={page} title="Or one of your games" rounds={page.library.finished.value}>
        The games that you finish will be here.
      </GameList>
    </div>
  );
}

function Reviewed({ page, study, position }: { page: Page; study: Study; position: Position }) {
  const { review } = page;
  const [findings, ply, last] = [review.findings.value, study.path.length, review.moves.value.length];
  const state = useMemo(() => position.state(), [position]);
  const note = findings?.moves[ply - 1];
  const flag = note && flagOf(note);
  const score = findings && scoreAt(findings.moves, ply);
  const isResigned = ply === last && state.result === "none" && study.result !== "none";
  const show = (ply: number) => review.show(ply);
  const toError = (label: string, icon: "previous" | "next", step: 1 | -1) => {
    const target = review.errorBeside(step);
    return (
      <Button
        kind="quiet"
        icon={icon}
        label={label}
        shortcut={icon.charAt(0)}
        disabled={!target}
        repeats
        onClick={() => show(target ?? ply)}
      />
    );
  };
  const analysed = (study: Study) => analysisLink(page.analysis.editor.combined(study));
  /** Opens the analysis board with a line as a variation after some of the game's moves. */
  const explore = (from: number, moves: string[], shown: number) => {
    const before = study.path.slice(0, from);
    const tree = withPath(study.tree, [...before, ...moves]);
    page.go(analysed({ ...study, tree, path: [...before, ...moves.slice(0, shown)] }));
  };
  return (
    <Stage
      state={state}
      head={
        <>
          <Status side={isResigned ? winnerOf(study.result) : sideOf(state)}>
            {isResigned ? resultName(study.result) : situation(state)}
          </Status>
          <Bar expected={score?.expected} isProven={score?.isProven ?? false} />
        </>
      }
      board={
        <Board
          key={state.game}
          state={state}
          onMove={(move) => (move === review.moves.value[ply] ? show(ply + 1) : explore(ply, [move], 1))}
          hint={(flag && note.better) || undefined}
          badges={flag && { [note.move]: flag }}
        />
      }
      controls={<Stepper ply={ply} last={last} onShow={show} />}
      footer={
        <div class="row tools">
          <Import page={page} tab="review" rules={rulesOf(study.start)} />
          <Export texts={() => ({ FEN: position.fen(), PGN: toPgn(study) })} />
          <LinkButton icon="analyse" label="Analyse" href={analysed(study)} />
          <Button icon="add" label="Deeper" disabled={!review.canDeepen.value} onClick={() => review.deepen()} />
          <LinkButton icon="close" label="Close" href={linkTo("review")} />
        </div>
      }
    >
      {review.isRunning.value && !page.thinker.failure.value && (
        <label class="card prose field">
          <span>
            Reviewing: {review.judged.value} of {last} moves
          </span>
          <progress max={last} value={review.judged.value} />
        </label>
      )}
      {findings && (
        <>
          <section class="card remark" aria-label="This move">
            <div aria-live="polite">
              {note ? <Remark note={note} /> : <p class="aside">Step through the game, or go straight to an error.</p>}
            </div>
            {note && isError(note) && (
              <BetterLine study={study} note={note} onShow={(shown) => explore(ply - 1, note.pv, shown)} />
            )}
            <div class="row">
              {toError("Previous error", "previous", -1)}
              {toError("Next error", "next", 1)}
            </div>
          </section>
          <Chart notes={findings.moves} ply={ply} onShow={show} />
          <Summary page={page} study={study} findings={findings} />
        </>
      )}
      <MoveList
        start={study.start}
        tree={withPath([], review.moves.value)}
        path={study.path}
        notes={findings?.moves}
        onShow={(path) => show(path.length)}
      />
    </Stage>
  );
}

function BetterLine({ study, note, onShow }: { study: Study; note: MoveReview; onShow: (shown: number) => void }) {
  return (
    <div class="pv">
      <span class="score best">Better</span>
      <Line from={played(study.start, study.path.slice(0, -1))} moves={note.pv} onShow={onShow} />
    </div>
  );
}

function Summary({ page, study, findings }: { page: Page; study: Study; findings: Findings }) {
  const columns = [
    ["inaccuracies", "inaccuracy", "?!"],
    ["mistakes", "mistake", "?"],
    ["blunders", "blunder", "??"],
  ] as const;
  return (
    <section class="card summary" aria-label="Errors">
      {(["x", "o"] as const).map((side) => {
        const tally = findings.summary[side];
        return (
          <div key={side} class="row">
            <Mark side={side} />
            <bdi>{study.names[side] ?? letter(side)}</bdi>
            {columns.map(([plural, label, glyph]) => (
              <span key={label} class={tally[plural] ? `tally ${label}` : "tally aside"} title={plural}>
                {tally[plural]}
                <b aria-hidden="true">{glyph}</b>
                <span class="unseen"> {plural}</span>
              </span>
            ))}
            <Button
              kind="quiet"
              label={`Retry ${letter(side)}`}
              disabled={columns.every(([plural]) => !tally[plural])}
              onClick={() => page.go(linkTo("review", page.review.queryWith(page.review.retryOf(side))))}
            />
          </div>
        );
      })}
    </section>
  );
}
