import { Position } from "ninefold";
import { useMemo, useState } from "preact/hooks";
import { linkTo, type Page, reviewLink } from "../state/page";
import { played } from "../state/round";
import { emptyStudy, type Study, toPgn, toQuery } from "../state/study";
import { mainLine, type Path, sharedLength } from "../state/tree";
import { Bar } from "./Bar";
import { Board } from "./Board";
import { Button, Select, Stepper } from "./controls";
import { badgeOf, EngineCard } from "./EngineCard";
import { Export, Import, RULES, type Rules, readingOf, rulesOf } from "./Exchange";
import { go, useKeys } from "./hooks";
import { MoveList } from "./Moves";
import { Stage, Status } from "./Stage";
import { situation } from "./words";

export function AnalyseTab({ page }: { page: Page }) {
  const { analysis, library, play } = page;
  const [study, position, thought] = [analysis.study.value, analysis.position.value, analysis.thought.value];
  const { start, tree, path } = study;
  const [pointed, setPointed] = useState<{ from: Position; moves: Path } | undefined>(undefined);
  const preview = pointed?.from === position ? pointed.moves : undefined;
  const state = useMemo(() => played(position, preview ?? []).state(), [position, preview]);
  const line = analysis.line();

  const [best] = thought?.values ?? [];
  const values = best && !preview && library.settings.value.cellValues ? thought?.values : undefined;
  const badges = best && Object.fromEntries(values?.map((value) => [value.move, badgeOf(value, best)]) ?? []);
  useKeys({
    ArrowUp: () => analysis.switchVariation(-1),
    ArrowDown: () => analysis.switchVariation(1),
    b: () => best && analysis.play([best.move]),
  });

  const open = (study: Study) => go(linkTo("analyse", toQuery(study)));
  const changeRules = (rules: Rules) => {
    const empty = new Position(readingOf(rules));
    if (empty.game !== start.game) open(emptyStudy(empty));
    else open({ ...study, start: new Position(start.fen(), readingOf(rules)), result: "none" });
  };
  const playFromHere = () => {
    play.restart({ game: position.game, tiebreak: position.tiebreak, fen: position.fen(), side: position.toMove() });
    go(page.linkTo("play"));
  };

  return (
    <Stage
      head={
        <>
          <Status
            side={state.result === "none" ? state.toMove : undefined}
            spoken={path.length > 0 && `After ${path.at(-1)}.`}
          >
            {situation(state)}
          </Status>
          <AnalysisBar page={page} />
        </>
      }
      board={
        <Board
          key={state.game}
          state={state}
          onMove={preview ? undefined : (move) => analysis.play([move])}
          badges={badges}
        />
      }
      controls={<Stepper ply={path.length} last={line.length} onShow={(ply) => analysis.show(line.slice(0, ply))} />}
      footer={
        <>
          <div class="row editing">
            <Select label="Rules" options={RULES} value={rulesOf(start)} onChange={changeRules} />
            <Button
              kind="bare"
              icon="promote"
              label="Make this the main line"
              disabled={sharedLength(path, mainLine(tree)) === path.length}
              onClick={() => analysis.promote()}
            />
            <Button
              kind="bare"
              icon="remove"
              label="Delete from this move"
              disabled={path.length === 0}
              onClick={() => analysis.remove()}
            />
          </div>
          <div class="row tools">
            <Import page={page} tab="analyse" rules={rulesOf(start)} />
            <Export texts={() => ({ FEN: position.fen(), PGN: toPgn(study) })} />
            <Button icon="review" label="Review" disabled={tree.length === 0} onClick={() => go(reviewLink(study))} />
            <Button icon="play" label="Play on" disabled={position.isOver()} onClick={playFromHere} />
            <Button
              icon="close"
              label="Clear"
              onClick={() => open(emptyStudy(new Position(readingOf(rulesOf(start)))))}
            />
          </div>
        </>
      }
    >
      <EngineCard page={page} onPreview={(moves) => setPointed(moves && { from: position, moves })} />
      <MoveList start={start} tree={tree} path={path} onShow={(path) => analysis.show(path)}>
        Make a move, or paste a game or a position. Any other move starts a variation.
      </MoveList>
    </Stage>
  );
}

/** It keeps the last position's value until the next comes, so that it slides and does not flicker. */
function AnalysisBar({ page: { analysis } }: { page: Page }) {
  const [result, thought] = [analysis.position.value.result(), analysis.lastThought.value];
  if (result !== "none") return <Bar expected={{ p1win: 1, draw: 0.5, p2win: 0 }[result]} isProven />;
  const best = thought?.values[0];
  const expected = best && (thought.position.toMove() === "x" ? best.expected : 1 - best.expected);
  return <Bar expected={expected} isProven={Boolean(thought?.proven)} />;
}
