// No stated rule is lost or ignored.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Run } from "./platforms.js";

/** X wins under the count rule, and it is a draw under the other. */
const FEN = "xo2xo3/x2o1ox2/x2x2o1o/1ox1x2x1/xooo3x1/oxoox2x1/ooxo2o2/xx1o2xo1/oxxo1ox1x x 23 b3";

/** A seeded random game that the two rules end differently. */
function countedGame(run: Run, seed: number): Promise<string[]> {
  return run(({ Position }, seed) => {
    for (let state = seed + 1; ; ) {
      const [position, moves] = [new Position({ tiebreak: "count" }), [] as string[]];
      for (let legal = position.moves(); legal.length > 0; legal = position.moves()) {
        state = (state * 48271) % 0x7fffffff;
        moves.push(legal[state % legal.length]);
        position.play(moves[moves.length - 1]);
      }
      if (!position.state().line && position.result() !== "draw") return moves;
    }
  }, seed);
}

export function testRules(run: Run): void {
  test("the tiebreak and the start survive every writer and reader", async () => {
    for (let seed = 0; seed < 16; seed++) {
      const [moves, tiebreak] = [await countedGame(run, seed), seed % 2 ? "count" : "draw"] as const;
      const ends = await run(
        ({ Game, Position }, { moves, tiebreak, cut }) => {
          const start = new Game(new Position({ tiebreak }), moves).positions()[cut];
          const game = new Game(start, moves.slice(cut));
          const texts = [game.pgn(), game.clone().pgn(), JSON.stringify({ ...start.toJSON(), moves: game.moves })];
          const games = [game, ...texts.flatMap((text) => [Game.read(text), ...Game.readAll(text)])];
          const ends = [
            ...games.map((one) => one.positions()[game.moves.length]),
            ...texts.map((one) => new Position(one)),
          ];
          const copies = ends.flatMap((end) => [end, end.clone(), new Position(JSON.stringify(end))]);
          return copies.map((end) => `${end.tiebreak} ${end.namesTiebreak} ${end.result() === "draw"} ${end.fen()}`);
        },
        { moves, tiebreak, cut: 2 * seed },
      );
      assert.equal(new Set(ends).size, 1);
      assert.ok(ends[0].startsWith(`${tiebreak} true ${tiebreak === "draw"} `), ends[0]);
    }
  });

  test("a position that names no tiebreak takes the one given", async () => {
    const found = await run(async ({ Engine, Game, Position }, fen) => {
      const [counting, plain] = [await Engine.create({ tiebreak: "count" }), await Engine.create()];
      const position = new Position(fen);
      const reports = [
        await counting.solve(position),
        await plain.solve(new Position(position, { tiebreak: "count" })),
        await plain.solve(position),
      ];
      const move = reports[0].bestMove ?? "";
      const reviews = [counting.review(`${fen} moves ${move}`), counting.review(new Game(position, [move]))];
      const values = await Promise.all([counting, plain].map((engine) => engine.evaluate(position)));
      return [
        ...reports.map((report) => report.solution),
        ...(await Promise.all(reviews)).map((review) => review.moves[0].before),
        values[0]?.score.cp === values[1]?.score.cp,
      ];
    }, FEN);
    assert.deepEqual(found, ["win", "win", "draw", 1, 1, false]);
  });

  test("two stated rules that differ are an error", async () => {
    const cases: Parameters<Run>[0][] = [
      ({ Position }) => new Position(new Position({ tiebreak: "draw" }), { tiebreak: "count" }),
      ({ Position }) => new Position(new Position(), { game: "classic" }),
      ({ Position }) => new Position("3/1x1/3 o", { game: "ultimate" }),
      ({ Game }) => Game.read('[Tiebreak "draw"] 1. e5 *', { tiebreak: "count" }),
      async ({ Engine, Position }) =>
        (await Engine.create({ tiebreak: "draw" })).evaluate(new Position({ tiebreak: "count" })),
      async ({ Engine, Position }) => (await Engine.create({ game: "classic" })).search(new Position(), { nodes: 1 }),
      async ({ Book, Position }) => (await Book.load("count")).moves(new Position({ tiebreak: "draw" })),
    ];
    for (const work of cases)
      await assert.rejects(run(work), /count.*draw|draw.*count|classic.*ultimate|ultimate.*classic/);
  });

  test("a result that fits only one tiebreak names it, and one that fits none is warned of", async () => {
    const [pgn, warnings] = await run(
      ({ Game, Position }, moves) => {
        const result = new Position(moves.join(" "), { tiebreak: "count" }).result();
        const pgn = Object.assign(new Game(undefined, moves), { result }).pgn();
        return [pgn, Game.read(pgn.replace('"count"', '"draw"')).warnings.join()];
      },
      await countedGame(run, 0),
    );
    assert.match(pgn, /\[Tiebreak "count"\].* (1-0|0-1)\n/s);
    assert.match(warnings, /result/);
  });

  test("the classic policy's move has its true score", async () => {
    const { bestMove, score } = await run(async ({ Engine, Position }) =>
      (await Engine.create()).search(new Position("a3 b2 c1", { game: "classic" })),
    );
    assert.deepEqual([bestMove, score?.expected], ["c3", 0]);
  });
}
