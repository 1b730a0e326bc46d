import type { Review as Findings, Move, Position } from "ninefold";
import { useMemo } from "preact/hooks";
import { analysisLink, linkTo, type Page } from "../state/page";
import type { Progress } from "../state/retry";
import type { Review } from "../state/review";
import { played, winnerOf } from "../state/round";
import { edited, playerOf, type Study } from "../state/study";
import { withoutVariations } from "../state/tree";
import { Bar } from "./Bar";
import { Chart, scoreAt } from "./Chart";
import { Button, LinkButton, Stepper } from "./controls";
import { Export } from "./Export";
import { GameList } from "./GameList";
import { useKeys } from "./hooks";
import { Mark } from "./Icon";
import { Import, ImportForm } from "./Import";
import { Line, MoveList } from "./Moves";
import { flagOf, Remark } from "./Remark";
import { ResultWarning } from "./ResultWarning";
import { RetryStage } from "./RetryStage";
import { rulesOf } from "./rules";
import { Stage, Status } from "./Stage";
import { count, letter, resultName, sideOf, situation } from "./words";

const SIDELINES = { refutation: "Refutation", better: "Better" };

export function ReviewTab({ page }: { page: Page }) {
  const { review } = page;
  const [study, position, retry] = [review.study.value, review.position.value, review.retry.value];
  if (!study || !position) return <Chooser page={page} />;
  if (!retry) return <Reviewed page={page} study={study} position={position} />;
  const go = (progress?: Progress) => page.go(linkTo("review", review.queryWith(progress)));
  return <RetryStage retry={retry} fallback={position} onGo={go} />;
}

function Chooser({ page }: { page: Page }) {
  return (
    <div class="sheet">
      <section class="card prose">
        <h2>Review a game</h2>
        <p class="aside">The engine judges each move, says why an error was one, and lets you try it again.</p>
        <ImportForm page={page} tab="review" rules="ultimate" />
      </section>
      <GameList page={page} title="Or one of your games" items={page.library.finished.value}>
        The games that you finish will be here.
      </GameList>
    </div>
  );
}

function Reviewed({ page, study, position }: { page: Page; study: Study; position: Position }) {
  const { review } = page;
  const [findings, note, sideline] = [review.findings.value, review.note.value, review.sideline.value];
  const [{ game }, ply, shown] = [study, study.path.length, review.shown.value ?? study];
  const last = game.moves.length;
  const state = useMemo(() => position.state(), [position]);
  const flag = note && sideline?.kind !== "better" && flagOf(note);
  const score = findings && scoreAt(findings.moves, sideline ? sideline.before.length : ply);
  const isResigned = !sideline && ply === last && state.result === "none" && game.result !== "none";
  const show = (ply: number) => review.show(ply);
  useKeys(sideline ? { Escape: () => show(ply) } : {});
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
  /** The next move of the line shown steps on. Any other opens the analysis board with it. */
  const onMove = (move: Move) => {
    const path = [...shown.path, move];
    if (sideline && move === sideline.moves[sideline.shown]) review.showSideline(sideline, sideline.shown + 1);
    else if (!sideline && move === game.moves[ply]) show(ply + 1);
    else page.go(analysed(edited(shown, path, (game) => game.add(path))));
  };
  const heading =
    sideline && `${SIDELINES[sideline.kind]}: ${sideline.shown} of ${count(sideline.moves.length, "move")}`;
  return (
    <Stage
      state={state}
      status={
        <Status side={isResigned ? winnerOf(game.result) : sideOf(state)}>
          {heading ? <b>{heading}</b> : isResigned ? resultName(game.result) : situation(state)}
        </Status>
      }
      bar={<Bar expected={score?.expected} isProven={score?.isProven ?? false} />}
      onMove={onMove}
      hint={(flag && !sideline && note.better) || undefined}
      badges={flag ? { [note.move]: flag } : undefined}
      isPreview={Boolean(sideline)}
      controls={
        sideline ? (
          <div class="row">
            <Stepper
              ply={sideline.shown}
              last={sideline.moves.length}
              onShow={(shown) => review.showSideline(sideline, shown)}
            />
            <Button label="Back to the game" onClick={() => show(ply)} />
          </div>
        ) : (
          <Stepper ply={ply} last={last} onShow={show} />
        )
      }
      footer={
        <div class="row tools">
          <Import page={page} tab="review" rules={rulesOf(game.start)} />
          <Export game={game} position={position} />
          <LinkButton icon="analyse" label="Analyse" href={analysed(shown)} />
          <Button icon="add" label="Deeper" disabled={!review.canDeepen.value} onClick={() => review.deepen()} />
          <LinkButton icon="close" label="Close" href={linkTo("review")} />
        </div>
      }
    >
      <ResultWarning game={game} />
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
            <Sidelines review={review} start={game.start} />
            <div class="row title">
              {toError("Previous error", "previous", -1)}
              {toError("Next error", "next", 1)}
            </div>
          </section>
          <Chart notes={findings.moves} ply={ply} onShow={show} />
          <Summary page={page} study={study} findings={findings} />
        </>
      )}
      <MoveList
        start={game.start}
        tree={withoutVariations(game.tree)}
        path={study.path}
        notes={findings?.moves}
        onShow={(path) => show(path.length)}
      />
    </Stage>
  );
}

/** An error's refutation and the better move's line, each of which plays on the board. */
function Sidelines({ review, start }: { review: Review; start: Position }) {
  const open = review.sideline.value;
  return review.sidelines.value.map((line) => (
    <div key={line.kind} class="row pv">
      <span class={`score ${line.kind === "better" ? "best" : "poor"}`}>{SIDELINES[line.kind]}</span>
      <Line
        from={played(start, line.before)}
        moves={line.moves}
        shown={open?.kind === line.kind ? open.shown : 0}
        onShow={(shown) => review.showSideline(line, shown)}
      />
    </div>
  ));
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
            <bdi>{playerOf(study.game, side) ?? letter(side)}</bdi>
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
