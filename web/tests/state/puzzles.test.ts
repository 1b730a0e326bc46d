import { Engine, Position, type Side } from "ninefold";
import { PUZZLES, type Puzzle } from "../../src/state/puzzles";
import { played, winFor } from "../../src/state/round";
import { expect, test, until } from "./fixtures";

test("the solver proves that each puzzle has exactly one winning move", async () => {
  const engine = await Engine.create({ multipv: 2 });
  for (const { fen, move } of PUZZLES) {
    const { solution, lines } = await engine.solve(new Position(fen));
    const winning = lines.filter(({ score }) => (score.mate ?? 0) > 0).map(({ pv }) => pv[0]);
    expect({ fen, solution, lines: lines.length, winning }).toEqual({
      fen,
      solution: "win",
      lines: 2,
      winning: [move],
    });
  }
  engine.close();
  expect(new Set(PUZZLES.map(({ fen }) => fen)).size).toBe(300);
  expect(PUZZLES.map(({ grade }) => grade)).toEqual(PUZZLES.map((_, index) => 1 + Math.floor(index / 60)));
});

test("the first two grades are won within their lengths, by the rules alone", () => {
  const wins = (position: Position, side: Side, within: number): boolean => {
    if (position.isOver() || within === 0) return position.result() === winFor(side);
    const moves = position.moves();
    if (position.toMove() === side) return moves.some((move) => wins(position.after(move), side, within - 1));
    return moves.every((move) => wins(position.after(move), side, within));
  };
  for (const { fen, move, length } of PUZZLES.filter(({ grade }) => grade <= 2)) {
    const start = new Position(fen);
    const within = (moves: number) => wins(start.after(move), start.toMove(), moves - 1);
    expect([within(length - 1), within(length)], fen).toEqual([false, true]);
  }
});

test("every wrong first move is refuted by a legal line", async ({ tab }) => {
  const { puzzles } = tab("#puzzles?n=61");
  const start = puzzles.start.value;
  for (const move of start.moves().filter((move) => move !== puzzles.puzzle.value.move)) {
    puzzles.try(move);
    const step = await until(() => (puzzles.step.value.kind === "wrong" ? puzzles.step.value : undefined));
    expect(step.line[0]).toBe(move);
    expect(step.line.length > 1 || start.after(move).isOver()).toBe(true);
    expect(played(start, step.line).result()).not.toBe(start.toMove() === "x" ? "p1win" : "p2win");
    puzzles.tryAgain();
    expect(puzzles.position.value.fen()).toBe(start.fen());
  }
});

test("hints lead through the engine's defence to the win, which is kept", async ({ tab }) => {
  const { puzzles } = tab("#puzzles?n=181");
  while (puzzles.step.value.kind !== "solved") {
    puzzles.askForHint();
    puzzles.try(await until(() => (puzzles.step.value.kind === "yours" ? puzzles.step.value.hint : undefined)));
    await until(() => puzzles.step.value.kind !== "checking");
    expect(puzzles.step.value.kind).not.toBe("wrong");
  }
  const reloaded = tab("#puzzles");
  expect(reloaded.library.solved.get((PUZZLES[180] as Puzzle).fen)).toEqual({ clean: false });
  expect(reloaded.puzzles.firstOf(4)).toBe(181);
});

test("a star needs a first try with no help, however often the puzzle is started again", async ({ tab }) => {
  const solve = async (link: string) => {
    const { puzzles, library } = tab(link);
    puzzles.try(puzzles.puzzle.value.move);
    await until(() => puzzles.step.value.kind === "yours");
    const position = puzzles.position.value;
    puzzles.try(position.moves().find((move) => position.after(move).result() === winFor(position.toMove())) ?? "");
    return (await until(() => library.solved.get(puzzles.puzzle.value.fen))).clean;
  };
  tab("#puzzles?n=1").puzzles.askForHint();
  expect(await solve("#puzzles?n=1")).toBe(false);
  expect(await solve("#puzzles?n=2")).toBe(true);
});

test("a puzzle that does not exist is refused", ({ tab }) => {
  expect(tab("#puzzles?n=0").notices.list.value).toEqual([expect.stringContaining("from 1 to 300")]);
});
