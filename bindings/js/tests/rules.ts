// No stated rule is lost or ignored.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Tiebreak } from "ninefold";
import type { Run } from "./platforms.js";

/** X wins under the count rule, and it is a draw under the other. */
const FEN = "xo2xo3/x2o1ox2/x2x2o1o/1ox1x2x1/xooo3x1/oxoox2x1/ooxo2o2/xx1o2xo1/oxxo1ox1x x 23 b3";

/** It ends with no line: X has five boards, and O has three. */
const NO_LINE =
  "f2 i5 i4 h3 f8 i6 i8 g5 c5 g6 c8 h5 f6 g7 c1 i1 g3 a9 a8 b6 e8 e6 d7 a2 c6 i9 h8 f4 g1 b3 f9 h9 h7 e2 e5 f5 d3 c7 i3 g8 a4 b2 d4 a3 b9 b7 e3 a5 b5 i7 h1 f3 g9 a7 b1 d1 a1 i2 h2";

export function testRules(run: Run): void {
  test("the tiebreak and the start survive every writer and reader", async () => {
    for (let cut = 0; cut < 48; cut += 3) {
      const tiebreak: Tiebreak = cut % 2 ? "count" : "draw";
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
        { moves: NO_LINE.split(" "), tiebreak, cut },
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
    const [pgn, warnings] = await run(({ Game }, moves) => {
      const pgn = Object.assign(new Game(undefined, moves.split(" ")), { result: "p1win" }).pgn();
      return [pgn, Game.read(pgn.replace('"count"', '"draw"')).warnings.join()];
    }, NO_LINE);
    assert.match(pgn, /\[Tiebreak "count"\].* 1-0\n/s);
    assert.match(warnings, /result/);
  });

  test("the classic policy's move has its true score", async () => {
    const { bestMove, score } = await run(async ({ Engine, Position }) =>
      (await Engine.create()).search(new Position("a3 b2 c1", { game: "classic" })),
    );
    assert.deepEqual([bestMove, score?.expected], ["c3", 0]);
  });
}
