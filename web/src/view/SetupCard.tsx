import { linkTo, type Page } from "../state/page";
import { POINTS, type Setup, TOP_SKILL } from "../state/round";
import { Button, Choice } from "./controls";
import { NamedMark } from "./Icon";
import { Profiles } from "./Profiles";
import { count } from "./words";

const OPPONENTS: Record<Setup["opponent"], [string, string]> = {
  easy: ["Easy", `${POINTS.easy} pts`],
  normal: ["Normal", `${POINTS.normal} pts`],
  expert: ["Expert", `${POINTS.expert} pts`],
  skill: ["Skill", `1–${TOP_SKILL}`],
  person: ["Friend", "2 players"],
};

/** The choices for a game that has not begun. Each takes effect at once. */
export function SetupCard({ page }: { page: Page }) {
  const { play, library } = page;
  const { id, setup } = play.round.value;
  const others = library.unfinished.value.filter((round) => round.id !== id).length;
  const [isUltimate, isAlone] = [setup.game === "ultimate", setup.opponent !== "person"];
  const change = (changes: Partial<Setup>) => play.restart(changes);
  const opponents = Object.entries(OPPONENTS).map(([key, [name, note]]) => [
    key,
    // A game from a position earns no points.
    setup.fen && key in POINTS ? name : [name, " ", <small key={key}>{note}</small>],
  ]);
  return (
    <section class="card prose setup" aria-label="Setup">
      {play.wasDeleted.value && (
        <p role="status">
          The game that was open here has been deleted. The trash is in <a href={linkTo("games")}>Games</a>.
        </p>
      )}
      <p class="aside">
        Mark a cell to begin, or <a href={linkTo("rules")}>read the rules</a>.{" "}
        {others > 0 && (
          <>
            You have <a href={linkTo("games")}>{count(others, "unfinished game")}</a>.
          </>
        )}
      </p>
      {setup.fen ? (
        <Button label="Use the empty board" onClick={() => change({ fen: undefined })} />
      ) : (
        <Choice
          label="Game"
          options={{ ultimate: "Ultimate", classic: "Classic" }}
          value={setup.game}
          onChange={(game) => change({ game })}
        />
      )}
      {isUltimate ? (
        <Choice
          label="Opponent"
          options={Object.fromEntries(opponents)}
          value={setup.opponent}
          onChange={(opponent) => change({ opponent })}
        />
      ) : (
        <Choice
          label="Opponent"
          options={{ computer: "Computer", person: "Friend" }}
          value={isAlone ? "computer" : "person"}
          onChange={(who) =>
            change({ opponent: who === "person" ? who : isAlone ? setup.opponent : library.settings.value.computer })
          }
        />
      )}
      {isUltimate && setup.opponent === "skill" && (
        <label class="field">
          <span>Skill {setup.skill}</span>
          <input
            type="range"
            min={1}
            max={TOP_SKILL}
            value={setup.skill}
            onInput={(event) => change({ skill: event.currentTarget.valueAsNumber })}
          />
        </label>
      )}
      <div class="row">
        {isAlone && (isUltimate || setup.fen) && (
          <Choice
            label="You play"
            options={{ x: <NamedMark side="x" />, o: <NamedMark side="o" /> }}
            value={setup.side}
            onChange={(side) => change({ side })}
          />
        )}
        {isUltimate && (
          <Choice
            label="With no line"
            options={{ draw: "Draw", count: "Most boards" }}
            value={setup.tiebreak}
            onChange={(tiebreak) => change({ tiebreak })}
          />
        )}
      </div>
      {isAlone && <Profiles page={page} />}
    </section>
  );
}
