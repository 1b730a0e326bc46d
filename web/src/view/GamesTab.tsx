import { useState } from "preact/hooks";
import type { Page } from "../state/page";
import { gameOf, POINTS, type Round } from "../state/round";
import { Button, Confirm } from "./controls";
import { GameList } from "./GameList";
import { Profiles } from "./Profiles";
import { count } from "./words";

export function GamesTab({ page }: { page: Page }) {
  const { library, play } = page;
  const [finished, unfinished] = [library.finished.value, library.unfinished.value];
  const [doomed, setDoomed] = useState<Round | undefined>(undefined);
  const discard = ({ id }: Round) => {
    if (id === play.round.peek().id) play.restart();
    library.discard(id);
  };
  return (
    <div class="sheet">
      <Leaderboard page={page} />
      {unfinished.length > 0 && <GameList title="Unfinished games" rounds={unfinished} onDelete={setDoomed} />}
      <GameList
        title="Past games"
        rounds={finished}
        action={
          finished.length > 0 && (
            <Button kind="quiet" icon="paste" label="Save as PGN" onClick={() => download(finished)} />
          )
        }
      >
        The games that you finish will be here. They stay in this browser.
      </GameList>
      {doomed && (
        <Confirm
          title="Delete this game?"
          text="It cannot be brought back."
          verb="Delete"
          onYes={() => discard(doomed)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </div>
  );
}

function Leaderboard({ page: { library, play } }: { page: Page }) {
  const [rows, { profile }] = [library.leaderboard.value, library.settings.value];
  return (
    <section class="card prose" aria-label="Leaderboard">
      <h2>Leaderboard</h2>
      <p class="aside">
        Beating the computer at Ultimate, with no help, earns {POINTS.easy} points at easy, {POINTS.normal} at normal
        and {POINTS.expert} at expert.
      </p>
      {rows.length > 0 && (
        <table>
          <thead>
            <tr>
              {["Rank", "Profile", "Points", "Won", "Drawn", "Lost"].map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.profile} aria-current={row.profile === profile || undefined}>
                <td>{row.rank}</td>
                <th scope="row">
                  <bdi>{row.profile}</bdi>
                  {row.best && (
                    <span class="aside">{`Best: ${row.best.level} in ${count(row.best.moves, "move")}`}</span>
                  )}
                </th>
                <td>
                  <b>{row.points}</b>
                </td>
                <td>{row.wins}</td>
                <td>{row.draws}</td>
                <td>{row.losses}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Profiles library={library} profile={profile} onChange={(name) => play.restart({}, name)} />
    </section>
  );
}

function download(rounds: Round[]): void {
  const file = new Blob(rounds.toReversed().map((round) => gameOf(round).pgn()));
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "ninefold.pgn" }).click();
}
