import { latestFirst } from "../state/collection";
import type { Deleted, SavedAnalysis } from "../state/library";
import { linkTo, type Page } from "../state/page";
import { profileKey } from "../state/profile";
import { fromQuery } from "../state/query";
import { gameOf, POINTS } from "../state/round";
import { leaves } from "../state/tree";
import { BackupCard } from "./BackupCard";
import { Button, LinkButton } from "./controls";
import { download } from "./download";
import { GameList } from "./GameList";
import { List, Row } from "./List";
import { Profiles } from "./Profiles";
import { capital, count, rulesName, titleOf } from "./words";

export function GamesTab({ page }: { page: Page }) {
  const { library } = page;
  const finished = library.finished.value;
  const savePgn = () =>
    download(
      "ninefold.pgn",
      finished.toReversed().map((round) => gameOf(round).pgn()),
    );
  const deletedRow = (deleted: Deleted) => (
    <Row key={deleted.id} title={capital(deleted.title)} savedAt={deleted.savedAt}>
      <Button label="Restore" onClick={() => library.undelete(deleted)} />
    </Row>
  );
  return (
    <div class="sheet">
      <Leaderboard page={page} />
      <GameList page={page} title="Unfinished games" items={library.unfinished.value} />
      <GameList
        page={page}
        title="Past games"
        items={finished}
        action={<Button kind="quiet" icon="paste" label="Save as PGN" onClick={savePgn} />}
      >
        The games that you finish will be here. They stay in this browser.
      </GameList>
      <Analyses page={page} />
      <BackupCard page={page} />
      <List
        title="Trash"
        items={library.trash.value}
        row={deletedRow}
        action={<Button kind="quiet" icon="remove" label="Empty" onClick={() => library.emptyTrash()} />}
      />
    </div>
  );
}

function Analyses({ page: { library, analysis } }: { page: Page }) {
  const row = ({ id, query, savedAt }: SavedAnalysis) => {
    const { game } = fromQuery(new URLSearchParams(query));
    const remove = () => {
      library.deleteAnalysis(id, titleOf(game));
      analysis.editor.close(id);
    };
    const details = [rulesName(game.start), count(leaves(game.tree).length, "line")];
    return (
      <Row key={id} title={<bdi>{titleOf(game)}</bdi>} details={details} savedAt={savedAt}>
        <LinkButton label="Open" href={linkTo("analyse", query)} />
        <Button kind="bare" icon="remove" label="Delete" onClick={remove} />
      </Row>
    );
  };
  return <List title="Analyses" items={latestFirst(library.analyses.all())} row={row} />;
}

function Leaderboard({ page }: { page: Page }) {
  const [rows, profile] = [page.library.leaderboard.value, page.play.profile.value];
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
              <tr key={row.profile} aria-current={profileKey(row.profile) === profileKey(profile) || undefined}>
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
      <Profiles page={page} canEdit />
    </section>
  );
}
