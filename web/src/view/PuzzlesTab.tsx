import { Game } from "ninefold";
import { useMemo } from "preact/hooks";
import { analysisLink, linkTo, type Page } from "../state/page";
import { PUZZLES, puzzleQuery, type Step } from "../state/puzzles";
import { opponentOf, played } from "../state/round";
import { studyOf } from "../state/study";
import { Button, Choice, LinkButton, Stepper } from "./controls";
import { Line } from "./Moves";
import { WRONG } from "./Remark";
import { Stage, Status } from "./Stage";
import { count, letter } from "./words";

const GRADES: Record<string, string> = { 1: "Novice", 2: "Easy", 3: "Medium", 4: "Hard", 5: "Master" };

export function PuzzlesTab({ page }: { page: Page }) {
  const { puzzles } = page;
  const [puzzle, start, position] = [puzzles.puzzle.value, puzzles.start.value, puzzles.position.value];
  const [index, moves, step] = [puzzles.index.value, puzzles.moves.value, puzzles.step.value];
  const state = useMemo(() => position.state(), [position]);
  const [you, they] = [letter(start.toMove()), letter(opponentOf(start.toMove()))];
  const isSolved = step.kind === "solved";

  const [wrong] = step.kind === "wrong" && step.shown > 0 ? step.line : [];
  const study = studyOf(new Game(start, puzzles.path.value));
  return (
    <Stage
      state={state}
      status={
        <Status
          side={start.toMove()}
          spoken={step.kind === "yours" && moves.length > 0 && `${they} played ${moves.at(-1)}.`}
          isBusy={step.kind === "checking" || step.kind === "hinting"}
        >
          {prompt(step, moves.length, you, they)}
        </Status>
      }
      boardKey={index}
      onMove={step.kind === "yours" ? (move) => puzzles.try(move) : undefined}
      hint={step.kind === "yours" ? step.hint : undefined}
      badges={wrong ? { [wrong]: WRONG } : undefined}
      ownsArrows={step.kind !== "wrong"}
      controls={
        <div class="row">
          {step.kind === "wrong" ? (
            <Button kind="primary" icon="undo" label="Try again" shortcut="u" onClick={() => puzzles.tryAgain()} />
          ) : (
            <Button
              icon="hint"
              label="Hint"
              shortcut="h"
              disabled={step.kind !== "yours"}
              onClick={() => puzzles.askForHint()}
            />
          )}
          <LinkButton icon="analyse" label="Analyse" href={analysisLink(study)} onClick={() => puzzles.forfeitStar()} />
          <Button
            kind={isSolved ? "primary" : undefined}
            icon="next"
            label={isSolved ? "Next" : "Skip"}
            shortcut="n"
            onClick={() => openPuzzle(page, puzzles.unsolvedFrom(index + 1))}
          />
        </div>
      }
    >
      <section class="card prose" aria-label="Puzzle">
        <h2>
          Puzzle {index + 1} <span class="aside">{GRADES[puzzle.grade]}</span>
        </h2>
        {step.kind === "wrong" ? (
          <>
            <p>
              {step.line.length > 1
                ? `Step through how ${they} ${step.outcome === "loss" ? "wins" : "holds the draw"}:`
                : "That ends the game with no winner."}
            </p>
            <Line
              from={played(start, moves)}
              moves={step.line}
              shown={step.shown}
              onShow={(shown) => puzzles.showRefutation(shown)}
            />
            <Stepper ply={step.shown} last={step.line.length} onShow={(shown) => puzzles.showRefutation(shown)} />
          </>
        ) : (
          <p>
            {you} can win within {count(puzzle.length, "move")}, and only one first move does. Play it out to the end:
            the engine defends.
          </p>
        )}
      </section>
      <Collection page={page} />
    </Stage>
  );
}

/** Starts a puzzle from its first move, also if it is the one shown. */
function openPuzzle(page: Page, index: number): void {
  page.go(linkTo("puzzles", puzzleQuery(index)));
  page.puzzles.choose(index);
}

/** The puzzles of one grade. */
function Collection({ page }: { page: Page }) {
  const { puzzles, library } = page;
  const { grade } = puzzles.puzzle.value;
  const ofGrade = PUZZLES.flatMap((puzzle, index) =>
    puzzle.grade === grade ? [{ index, solved: library.solved.get(puzzle.fen) }] : [],
  );
  return (
    <section class="card prose" aria-label="All puzzles">
      <Choice
        label="Grade"
        options={GRADES}
        value={String(grade)}
        onChange={(grade) => openPuzzle(page, puzzles.firstOf(Number(grade)))}
      />
      <p class="aside">
        {ofGrade.filter(({ solved }) => solved).length} of {ofGrade.length} solved. For a ★, solve it at the first try,
        with no hint or analysis.
      </p>
      <div class="tiles">
        {ofGrade.map(({ index, solved }) => (
          <button
            key={index}
            type="button"
            class={solved ? "solved" : undefined}
            aria-current={index === puzzles.index.value || undefined}
            aria-label={`Puzzle ${index + 1}${solved ? `, solved${solved.clean ? " with no slip or hint" : ""}` : ""}`}
            onClick={() => openPuzzle(page, index)}
          >
            {solved ? (solved.clean ? "★" : "✓") : index + 1}
          </button>
        ))}
      </div>
    </section>
  );
}

function prompt(step: Step, ply: number, you: string, they: string): string {
  switch (step.kind) {
    case "yours":
      if (step.hint) return `Hint: play ${step.hint}`;
      return ply ? "Right! Keep going" : `${you} to move and win`;
    case "hinting":
      return "Looking for a hint";
    case "checking":
      return `${they} is thinking`;
    case "wrong":
      if (step.line.length === 1) return `${step.line[0]} only draws`;
      return `Not ${step.line[0]}: ${they} ${step.outcome === "loss" ? "wins" : "draws"} with ${step.line[1]}`;
    case "solved":
      return `Solved! ${you} wins`;
  }
}
