import type { Line, Report } from "ninefold";
import { Evaluation } from "../../src/state/evaluation";
import { PUZZLES } from "../../src/state/puzzles";
import { expect, test, until } from "./fixtures";

test("every legal move gets a value, and no other position's", async ({ tab }) => {
  const { analysis } = tab("#analyse");
  expect((await until(() => analysis.thought.value)).values).toHaveLength(81);
  analysis.editor.play(["e5"]);
  expect(analysis.thought.value).toBeUndefined();
  const { values, proven } = await until(() => analysis.thought.value);
  expect(values.map(({ move }) => move).sort()).toEqual(analysis.position.value.moves());
  expect(proven).toBeUndefined();
});

test("a win and a draw are proven, with every move", async ({ tab }) => {
  const page = tab("#analyse");
  const proofs = async (fen = "") => {
    page.open(`#analyse?${new URLSearchParams({ fen })}`);
    const { thought } = page.analysis;
    return until(() => (thought.value?.state === "done" ? thought.value : undefined));
  };
  const won = await proofs(PUZZLES[0]?.fen);
  expect(won.proven).toBe("win");
  expect(won.values.filter(({ proven }) => proven === "win").map(({ move }) => move)).toEqual([PUZZLES[0]?.move]);
  const drawn = await proofs("1xxxo4/3oxxo2/1o3x1xx/o3o2xo/o1x5o/ox3ox1o/2o3oo1/xxxx1ox2/3o1ooxx x 20 a5");
  expect(drawn.proven).toBe("draw");
  expect(drawn.values.filter(({ proven }) => !proven)).toEqual([]);
});

test("an estimate neither replaces a proof nor outranks a solved position", () => {
  const line = (move: string, expected: number) => ({ pv: [move], score: { cp: 0, mate: null, expected } }) as Line;
  const report = (solution: Report["solution"], ...lines: Line[]) => ({ solution, lines }) as Report;
  const evaluation = new Evaluation();
  evaluation.add(report(null, line("a1", 0.7), line("b1", 0.4)));
  evaluation.add(report("unknown", line("a1", 0.5)));
  expect(evaluation.values()).toMatchObject([{ move: "a1", expected: 0.7, proven: undefined }, { move: "b1" }]);
  evaluation.add(report("draw", line("b1", 0.5)));
  evaluation.add(report(null, line("a1", 0.8), line("b1", 0.3)));
  expect(evaluation.values()).toMatchObject([
    { move: "b1", expected: 0.5, proven: "draw" },
    { move: "a1", expected: 0.5, proven: undefined },
  ]);
});

test("the engine's lines and the book's moves each stand for all their mirror images", async ({ tab }) => {
  const { analysis } = tab("#analyse");
  const { lines } = await until(() => analysis.thought.value);
  expect(analysis.explorer.book.value).toBeUndefined();
  await analysis.explorer.load();
  for (const rows of [lines, analysis.explorer.moves.value]) {
    expect(rows).toHaveLength(15);
    expect(rows.flatMap(({ move, same }) => [move, ...same]).sort()).toEqual(analysis.position.value.moves());
  }
});
