import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { linkTo, reviewLink } from "../state/page";
import { playQuery } from "../state/play";
import { fullMoves, gameOf, isOver, nameOf, type Round } from "../state/round";
import { studyOf } from "../state/study";
import { Button, LinkButton } from "./controls";
import { count, rulesName, verdict } from "./words";

const PAGE = 15;
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface GameListProps {
  title: string;
  rounds: Round[];
  action?: ComponentChildren;
  onDelete?: (round: Round) => void;
  /** What shows while there are no games. */
  children?: ComponentChildren;
}

export function GameList({ title, rounds, action, onDelete, children }: GameListProps) {
  const [shown, setShown] = useState(PAGE);
  return (
    <section class="card prose" aria-label={title}>
      <div class="row title">
        <h2>{title}</h2>
        {action}
      </div>
      {rounds.length === 0 && <p class="aside">{children}</p>}
      <ul class="games">
        {rounds.slice(0, shown).map((round) => (
          <li key={round.id} class="row">
            <div>
              <b>
                <bdi>{nameOf(round, "x")}</bdi> against <bdi>{nameOf(round, "o")}</bdi>
              </b>
              <span class="aside">
                {isOver(round) && `${verdict(round)}${round.points ? `, +${round.points} points` : ""} · `}
                {rulesName(round.setup)} · {count(fullMoves(round), "move")} · {dates.format(round.savedAt)}
              </span>
            </div>
            {isOver(round) ? (
              <LinkButton label="Review" href={reviewLink(studyOf(gameOf(round)))} />
            ) : (
              <LinkButton label="Resume" href={linkTo("play", playQuery(round))} />
            )}
            {onDelete && <Button kind="bare" icon="remove" label="Delete" onClick={() => onDelete(round)} />}
          </li>
        ))}
      </ul>
      {rounds.length > shown && <Button label="Show more" onClick={() => setShown(shown + 3 * PAGE)} />}
    </section>
  );
}
