import type { MoveReview, Position } from "ninefold";
import { useMemo } from "preact/hooks";
import type { Attempt, Progress, Retry } from "../state/retry";
import type { Badge } from "./Board";
import { Button } from "./controls";
import { flagOf, moveText, Remark, RIGHT, WRONG } from "./Remark";
import { Stage, Status } from "./Stage";
import { count, letter, percent } from "./words";

interface RetryProps {
  retry: Retry;
  /** What the board shows after the last error. */
  fallback: Position;
  /** Opens another step of the retry, or with none leaves it. */
  onGo: (progress?: Progress) => void;
}

export function RetryStage({ retry, fallback, onGo }: RetryProps) {
  const [error, attempt, isSettled] = [retry.error, retry.attempt.value, retry.isSettled.value];
  const position = retry.position ?? fallback;
  const isPlayed = attempt && (isSettled || attempt.verdict === "checking");
  const shown = isPlayed ? attempt.move : undefined;
  const state = useMemo(() => (shown ? position.after(shown) : position).state(), [position, shown]);

  const badges: Record<string, Badge> = {};
  if (error && !isPlayed) badges[error.move] = { ...(flagOf(error) ?? WRONG), label: "played in the game" };
  if (attempt?.verdict === "poor") badges[attempt.move] = WRONG;
  if (attempt && isSettled) badges[attempt.move] = RIGHT;
  const isLast = retry.index === retry.errors.length - 1;
  const onward = isSettled ? (isLast ? "Finish" : "Next") : "Skip";
  return (
    <Stage
      state={state}
      status={
        <Status side={retry.side} isBusy={attempt?.verdict === "checking"}>
          {error
            ? feedback(error, attempt)
            : `You put ${retry.corrected.value.length} of ${count(retry.errors.length, "error")} right`}
        </Status>
      }
      onMove={error && !isPlayed ? (move) => retry.try(move) : undefined}
      badges={badges}
      ownsArrows
      controls={
        <div class="row">
          {error && (
            <Button icon="hint" label="Show" shortcut="h" disabled={isSettled} onClick={() => retry.reveal()} />
          )}
          {error && (
            <Button
              kind={isSettled ? "primary" : undefined}
              icon="next"
              label={onward}
              shortcut="n"
              onClick={() => onGo({ ...retry.progress.peek(), from: error.ply + 1 })}
            />
          )}
          <Button
            kind={error ? undefined : "primary"}
            icon="review"
            label={error ? "Leave" : "Back to the review"}
            onClick={() => onGo()}
          />
        </div>
      }
    >
      <section class="card prose" aria-label="Retry">
        <h2>{error ? `Error ${retry.index + 1} of ${retry.errors.length}` : "That was the last one"}</h2>
        {error && isSettled && <Remark note={error} />}
        {error && !isSettled && (
          <p>
            In the game {letter(error.side)} played <b>{moveText(error)}</b>, which left{" "}
            {percent(error.after, error.afterProven)}%. Find a move that keeps about{" "}
            {percent(error.before, error.beforeProven)}%.
          </p>
        )}
        {(attempt?.verdict === "poor" || attempt?.verdict === "good") && (
          <p>
            Your <b>{attempt.move}</b> {attempt.verdict === "good" ? "keeps" : "leaves"}{" "}
            {percent(attempt.expected, attempt.isProven)}%{attempt.isProven && ", proven"}.
            {attempt.verdict === "poor" && attempt.reply && ` The best reply is ${attempt.reply}.`}
          </p>
        )}
      </section>
    </Stage>
  );
}

function feedback(error: MoveReview, attempt: Attempt | undefined): string {
  if (!attempt) return `Find a better move than ${error.move}`;
  return {
    checking: `Checking ${attempt.move}`,
    best: `Right: ${attempt.move} is the best move`,
    good: `Right: ${attempt.move} will do, as would ${error.better}`,
    same: `${attempt.move} is the game's move. Try another`,
    poor: `${attempt.move} is not good enough. Try another`,
    shown: `The best move is ${attempt.move}`,
  }[attempt.verdict];
}
