import type { State } from "ninefold";
import { useMemo, useState } from "preact/hooks";
import { analysisLink, linkTo, type Page, reviewLink } from "../state/page";
import {
  awaitsComputer,
  endOf,
  gameOf,
  isOver,
  isWon,
  nameOf,
  opponentOf,
  ownSide,
  pointsForAWin,
  type Round,
  rankedLevel,
  resultOf,
  winnerOf,
} from "../state/round";
import { type Study, studyOf } from "../state/study";
import { Button, Confirm, LinkButton, type Question, Stepper } from "./controls";
import { NamedMark } from "./Icon";
import { MoveList } from "./Moves";
import { SetupCard } from "./SetupCard";
import { Stage, Status } from "./Stage";
import { capital, count, ending, letter, rulesName, situation, verdict, where } from "./words";

export function PlayTab({ page }: { page: Page }) {
  const { play } = page;
  const [round, position, ply] = [play.round.value, play.position.value, play.ply.value];
  const state = useMemo(() => position.state(), [position]);

  // The round whose board takes the focus: one that New game started, or a classic game that the tab opens with.
  const [askedFor, setAskedFor] = useState(state.game === "classic" ? round.id : "");
  const [hasBegun, hasEnded] = [play.hasBegun.value, isOver(round)];
  const study = studyOf(gameOf(round));

  const restart = () => {
    play.restart();
    setAskedFor(play.round.peek().id);
  };

  return (
    <Stage
      status={<PlayStatus page={page} state={state} />}
      boardKey={round.id}
      // A resigned game has no board left to play in.
      state={hasEnded && ply === round.moves.length ? { ...state, playable: [] } : state}
      onMove={play.canMove.value ? (move) => play.move(move) : undefined}
      hint={play.canMove.value ? play.hint.value?.move : undefined}
      ownsArrows
      takesFocus={askedFor === round.id}
      controls={<Actions page={page} study={study} onRestart={restart} />}
    >
      <Players round={round} state={state} />
      {hasEnded && !page.isPersistent.value && (
        <p class="aside">
          This browser may clear your games and points. You can save a backup in <a href={linkTo("games")}>Games</a>.
        </p>
      )}
      {hasBegun || hasEnded ? (
        <>
          <MoveList
            start={study.game.start}
            tree={study.game.tree}
            path={round.moves.slice(0, ply)}
            onShow={(path) => play.show(path.length)}
          />
          <Stepper ply={ply} last={round.moves.length} onShow={(ply) => play.show(ply)} arrows={false} />
        </>
      ) : (
        <SetupCard page={page} />
      )}
    </Stage>
  );
}

function Actions({ page, study, onRestart }: { page: Page; study: Study; onRestart: () => void }) {
  const { play } = page;
  const [round, hasBegun] = [play.round.value, play.hasBegun.value];
  const hasEnded = isOver(round);
  const [question, setQuestion] = useState<Question | undefined>(undefined);
  const analysed = () => analysisLink(page.analysis.editor.combined(study));

  const withHelp = (verb: string, onYes: () => void) => () => {
    const points = pointsForAWin(round);
    if (!points) return onYes();
    setQuestion({
      title: `Give up ${points} points?`,
      text: "A win earns nothing after a hint, an undo or analysis.",
      verb,
      onYes,
    });
  };
  const resign = () => {
    const side = ownSide(round.setup);
    const title = side ? "Resign this game?" : `Resign for ${letter(endOf(round).toMove())}?`;
    setQuestion({ title, text: "It counts as a loss.", verb: "Resign", onYes: () => play.resign() });
  };
  const analyse = () => {
    play.assist();
    page.go(analysed());
  };

  const newGame = (
    <Button
      key="new"
      kind={hasEnded ? "primary" : undefined}
      icon="add"
      label="New game"
      shortcut="n"
      onClick={onRestart}
    />
  );
  const actions = hasEnded ? (
    <div class="row">
      {newGame}
      <LinkButton icon="review" label="Review" href={reviewLink(study)} />
      <LinkButton icon="analyse" label="Analyse" href={analysed()} />
      {round.resigned && <Button icon="undo" label="Undo the resignation" onClick={() => play.undoResignation()} />}
    </div>
  ) : (
    <div class="row tools">
      <Button
        icon="hint"
        label="Hint"
        shortcut="h"
        disabled={!play.canMove.value}
        onClick={withHelp("Show a hint", () => play.askForHint())}
      />
      <Button
        icon="undo"
        label="Undo"
        shortcut="u"
        disabled={!hasBegun}
        onClick={withHelp("Undo", () => play.undo())}
      />
      <Button icon="resign" label="Resign" shortcut="g" disabled={!hasBegun} onClick={resign} />
      <Button icon="analyse" label="Analyse" disabled={!hasBegun} onClick={withHelp("Analyse", analyse)} />
      {newGame}
    </div>
  );
  return (
    <>
      {actions}
      {question && <Confirm {...question} onClose={() => setQuestion(undefined)} />}
    </>
  );
}

function PlayStatus({ page: { play, thinker }, state }: { page: Page; state: State }) {
  const [round, hint] = [play.round.value, play.hint.value];
  const spoken =
    round.moves.length > 0 &&
    state.lastMove !== null &&
    `${letter(opponentOf(state.toMove))} played ${state.lastMove}.`;
  const status = (text: string, isBusy = false) => (
    <Status side={state.toMove} spoken={spoken} isBusy={isBusy}>
      {text}
    </Status>
  );
  if (play.ply.value < round.moves.length)
    return status(`Looking back: ${play.ply.value} of ${count(round.moves.length, "move")}`);
  if (isOver(round)) {
    return (
      <Status side={winnerOf(resultOf(round))} spoken={spoken}>
        <strong>{verdict(round, round.profile)}</strong>:{" "}
        {round.resigned ? `${letter(round.resigned)} resigned` : ending(state)}
        {round.points > 0 && <b class="prize"> +{round.points} points</b>}
      </Status>
    );
  }
  const isWaiting = awaitsComputer(round) || (hint && !hint.move);
  if (isWaiting && thinker.failure.value) return status("Waiting for the engine");
  if (isWaiting) return status(hint ? "Looking for a hint" : "ninefold is thinking", true);
  if (hint) return status(`Hint: play ${hint.move}`);
  return status(ownSide(round.setup) ? `Your move${where(state)}` : situation(state));
}

function Players({ round, state }: { round: Round; state: State }) {
  return (
    <section class="card players" aria-label="Players">
      {(["x", "o"] as const).map((side) => (
        <p key={side} class={state.toMove === side && !isOver(round) ? "row to-move" : "row"}>
          <NamedMark side={side} />
          <bdi>{nameOf(round, side)}</bdi>
          {state.game === "ultimate" && (
            <span class="aside">{count(state.boards.filter((owner) => owner === side).length, "board")}</span>
          )}
        </p>
      ))}
      <p class="row aside">
        {rulesName(round.setup)} · {capital(stakes(round))}
      </p>
    </section>
  );
}

function stakes(round: Round): string {
  if (!rankedLevel(round.setup)) return "not ranked";
  if (round.assisted) return "no points, after help";
  if (!isOver(round)) return `a win earns ${pointsForAWin(round)} points`;
  if (round.points) return `earned ${round.points} points`;
  return isWon(round) ? "no points, as it repeats an earlier win" : "no points";
}
