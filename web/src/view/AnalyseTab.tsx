import { Position } from "ninefold";
import { useMemo, useState } from "preact/hooks";
import type { Editor } from "../state/editor";
import { analysisLink, type Page, reviewLink } from "../state/page";
import { played } from "../state/round";
import { emptyStudy, isEmpty } from "../state/study";
import { type Path, sharedLength } from "../state/tree";
import { Bar } from "./Bar";
import { Button, type ButtonProps, Select, Stepper } from "./controls";
import { badgeOf, EngineCard } from "./EngineCard";
import { ExplorerCard } from "./ExplorerCard";
import { Export } from "./Export";
import { useKeys } from "./hooks";
import { Import } from "./Import";
import { MoveList } from "./Moves";
import { ResultWarning } from "./ResultWarning";
import { RULES, type Rules, readingOf, rulesOf } from "./rules";
import { Stage, Status } from "./Stage";
import { sideOf, situation } from "./words";

export function AnalyseTab({ page }: { page: Page }) {
  const { analysis, library, play } = page;
  const { editor } = analysis;
  const [study, position, thought] = [editor.study.value, analysis.position.value, analysis.thought.value];
  const { game, path } = study;
  const { start, tree } = game;
  const [pointed, setPointed] = useState<{ from: Position; moves: Path } | undefined>(undefined);
  const preview = pointed?.from === position ? pointed.moves : undefined;
  const state = useMemo(() => played(position, preview ?? []).state(), [position, preview]);
  const onPreview = (moves: Path | undefined) => setPointed(moves && { from: position, moves });
  const line = editor.line();

  const [best] = thought?.values ?? [];
  const values = best && !preview && library.settings.value.cellValues ? thought?.values : undefined;
  const badges = best && Object.fromEntries(values?.map((value) => [value.move, badgeOf(value, best)]) ?? []);
  useKeys({
    ArrowUp: () => editor.switchVariation(-1),
    ArrowDown: () => editor.switchVariation(1),
    b: () => best && editor.play([best.move]),
    "Control+z": () => editor.undo(),
    "Control+Shift+z": () => editor.redo(),
    "Control+y": () => editor.redo(),
  });

  const changeRules = (rules: Rules) => {
    const empty = new Position(readingOf(rules));
    if (empty.game !== start.game) page.go(analysisLink(emptyStudy(empty)));
    else editor.setTiebreak(empty.tiebreak);
  };
  const playFromHere = () => {
    play.restart({ game: position.game, tiebreak: position.tiebreak, fen: position.fen(), side: position.toMove() });
    page.go(page.linkTo("play"));
  };

  return (
    <Stage
      state={state}
      status={
        <Status side={sideOf(state)} spoken={path.length > 0 && `After ${path.at(-1)}.`}>
          {preview ? <b>Preview of a line, up to {preview.at(-1)}</b> : situation(state)}
        </Status>
      }
      bar={<AnalysisBar page={page} />}
      onMove={preview ? undefined : (move) => editor.play([move])}
      badges={badges}
      isPreview={Boolean(preview)}
      controls={<Stepper ply={path.length} last={line.length} onShow={(ply) => editor.show(line.slice(0, ply))} />}
      footer={
        <>
          <div class="row editing">
            <Select label="Rules" hidesLabel options={RULES} value={rulesOf(start)} onChange={changeRules} />
            <EditButtons editor={editor} />
          </div>
          <div class="row tools">
            <Import page={page} tab="analyse" rules={rulesOf(start)} />
            <Export game={game} position={position} />
            <Button
              icon="review"
              label="Review"
              disabled={tree.length === 0}
              onClick={() => page.go(reviewLink(study))}
            />
            <Button icon="play" label="Play on" disabled={position.isOver()} onClick={playFromHere} />
            <Button icon="close" label="Clear" disabled={isEmpty(game)} onClick={() => editor.clear()} />
          </div>
        </>
      }
    >
      <ResultWarning game={game} />
      <EngineCard page={page} onPreview={onPreview} />
      <ExplorerCard page={page} onPreview={onPreview} />
      <MoveList start={start} tree={tree} comment={game.comment} path={path} onShow={(path) => editor.show(path)}>
        Make a move, or paste a game or a position. Any other move starts a variation.
      </MoveList>
    </Stage>
  );
}

function EditButtons({ editor }: { editor: Editor }) {
  const { game, path } = editor.study.value;
  const isOnMainLine = sharedLength(path, game.moves) === path.length;
  const edits: ButtonProps[] = [
    { icon: "undo", label: "Undo", shortcut: "u", disabled: !editor.canUndo.value, onClick: () => editor.undo() },
    { icon: "redo", label: "Redo", shortcut: "r", disabled: !editor.canRedo.value, onClick: () => editor.redo() },
    { icon: "promote", label: "Make this the main line", disabled: isOnMainLine, onClick: () => editor.promote() },
    { icon: "remove", label: "Delete from this move", disabled: path.length === 0, onClick: () => editor.remove() },
  ];
  return edits.map((edit) => (
    <Button key={edit.label} kind="bare" repeats={edit.shortcut ? true : undefined} {...edit} />
  ));
}

/** It keeps the last position's value until the next comes, so that it slides and does not flicker. */
function AnalysisBar({ page: { analysis } }: { page: Page }) {
  const [result, thought] = [analysis.position.value.result(), analysis.lastThought.value];
  if (result !== "none") return <Bar expected={{ p1win: 1, draw: 0.5, p2win: 0 }[result]} isProven />;
  const best = thought?.values[0];
  const expected = best && (thought.position.toMove() === "x" ? best.expected : 1 - best.expected);
  return <Bar expected={expected} isProven={Boolean(thought?.proven)} />;
}
