// Positions and games, with no engine.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Run } from "./platforms.js";

const FEN = "9/2x6/9/3o5/4x4/9/9/9/9 o 2 c8";

export function testPosition(run: Run): void {
  test("a move changes a position, and not its copies", async () => {
    const found = await run(({ Position }) => {
      const position = new Position({ tiebreak: "count" });
      const copy = position.clone();
      position.play("e5");
      return [
        position.moves().join(" "),
        JSON.stringify(position),
        copy.equals(position),
        copy.after(40).equals(position),
      ];
    });
    const json = '{"fen":"9/9/9/9/4x4/9/9/9/9 o 1 e5","tiebreak":"count"}';
    assert.deepEqual(found, ["d4 d5 d6 e4 e6 f4 f5 f6", json, false, true]);
  });

  test("moves are read in the notation given", async () => {
    assert.equal(await run(({ Position }) => new Position("4 4 3 3 1 2", { notation: "rowcol" }).fen()), FEN);
  });

  test("the state has all that a board draws", async () => {
    const state = await run(({ Position }) => new Position("d6 b8 e6 e8 f6 h8 f2").state());
    const { toMove, lastMove, target, playable, boards, cells } = state;
    assert.deepEqual([toMove, lastMove, target, playable, boards[4], cells.length], ["o", "f2", 5, [5], "x", 81]);
    assert.deepEqual(cells[10], { name: "b8", board: 0, place: 4, mark: "o", legal: false, sendsTo: [] });
    const sendsTo = (name: string) => cells.find((cell) => cell.name === name)?.sendsTo;
    assert.deepEqual([sendsTo("g6"), sendsTo("h5")], [[0], [0, 1, 2, 3, 5, 6, 7, 8]]);
  });

  test("the classic game", async () => {
    const [state, reply] = await run(({ Position }) => {
      const classic = (moves: string) => new Position(moves, { game: "classic" });
      return [classic("b2 a3 c1 b3 a1 c3").state(), classic("a1").classicPolicy()] as const;
    });
    assert.deepEqual([state.result, state.line, state.cells[0].name, reply], ["p2win", [0, 1, 2], "a3", "b2"]);
  });

  test("a game goes to PGN and back", async () => {
    const found = await run(({ Game, Position }, fen) => {
      const game = new Game(new Position(fen, { tiebreak: "count" }), ["g5", "a4"]);
      Object.assign(game, { result: "p2win", tags: { White: 'the "first"' } });
      const read = Game.read(game.pgn());
      return [read.start.equals(game.start), read.moves, read.result, read.tags.White, read.positions().length];
    }, FEN);
    assert.deepEqual(found, [true, ["g5", "a4"], "p2win", 'the "first"', 3]);
  });

  test("bad input to a position names its cause", async () => {
    const cases: [Parameters<Run>[0], RegExp][] = [
      [({ Position }) => new Position("e5").play("a1"), /sent to the board from d4 to f6/],
      [({ Position }) => new Position().play(81), /from 0 to 80/],
      [({ Position }) => new Position().play(1.5), /from 0 to 80/],
      [({ Position }) => new Position().play(null as never), /must be a string, not null/],
      [({ Position }) => new Position("9/9/9/9 x 1 0000"), /4 rows/],
      [({ Position }) => new Position(7 as never), /type number/],
      [({ Position }) => new Position({ tiebreak: "most" as never }), /'most' is not one of draw, count/],
      [({ Position }) => new Position({ tieBreak: "count" } as never), /unknown option 'tieBreak'/],
      [({ Game }) => new Game(undefined, ["e5", "a1"]).pgn(), /move 2/],
    ];
    for (const [work, cause] of cases) await assert.rejects(run(work), cause);
  });
}
