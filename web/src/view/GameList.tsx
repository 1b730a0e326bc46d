import { linkTo, type Page, reviewLink } from "../state/page";
import { playQuery } from "../state/play";
import { fullMoves, gameOf, isOver, nameOf, type Round } from "../state/round";
import { studyOf } from "../state/study";
import { Button, LinkButton } from "./controls";
import { List, type ListProps, Row } from "./List";
import { count, letter, rulesName, verdict } from "./words";

export function GameList({ page: { library, play }, ...list }: Omit<ListProps<Round>, "row"> & { page: Page }) {
  const row = (round: Round) => (
    <Row
      key={round.id}
      title={
        <>
          <bdi>{nameOf(round, "x")}</bdi> against <bdi>{nameOf(round, "o")}</bdi>
        </>
      }
      details={[
        isOver(round) && outcome(round, play.profile.value),
        rulesName(round.setup),
        count(fullMoves(round), "move"),
      ]}
      savedAt={round.savedAt}
    >
      {isOver(round) ? (
        <LinkButton label="Review" href={reviewLink(studyOf(gameOf(round)))} />
      ) : (
        <LinkButton label="Resume" href={linkTo("play", playQuery(round))} />
      )}
      <Button kind="bare" icon="remove" label="Delete" onClick={() => library.deleteGame(round)} />
    </Row>
  );
  return <List {...list} row={row} />;
}

function outcome(round: Round, viewer: string): string {
  const parts = [
    verdict(round, viewer),
    round.resigned && `${letter(round.resigned)} resigned`,
    round.points > 0 && `+${round.points} points`,
  ];
  return parts.filter(Boolean).join(", ");
}
